"""Runs many fillings of a source on one case, in Python 2 or 3.

docs/filling.md describes the requests. Types are in comments, for Python 2's sake.
"""

# Python 2 has no `zip(strict=...)`.
# ruff: noqa: B905

import io
import json
import marshal
import os
import random
import re
import signal
import sys
import time
import warnings

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

PY2 = sys.version_info[0] == 2
Stream = __import__("StringIO").StringIO if PY2 else io.StringIO  # type: Any
Text = type(b"".decode())  # type: Any
cpu_time = getattr(time, "clock" if PY2 else "process_time")  # type: Any
REQUESTS, REPLIES = os.fdopen(3, "rb"), os.fdopen(4, "wb")
LINES = os.fdopen(os.dup(1), "wb")
# Seconds of CPU time: between two looks at the clock, and for one request.
TICK, TURN = 0.002, 0.25
# A built-in that runs for this much more than twice the limit ends the process.
GRACE = 0.02
MOST_LINE_BYTES = 1 << 23
# A traced variable with more items is left out, as its parts would take too long.
LARGEST_VALUE = 4000
BARE = re.compile(r"(?:^|(?<=[\n;]))(?=lambda\b)|^(?=.*\Z)")
COMPILED = {}  # type: dict[str, Any]
encode = json.JSONEncoder(default=list, check_circular=False, separators=(",", ":")).encode


class TooSlow(BaseException):
    """Stops a run."""


class Clock:
    """Stops a run that takes too long, and says when the request has."""

    def __init__(self, limit):
        # type: (float) -> None
        self.limit, self.is_late = limit, False
        self.start = self.since = cpu_time()
        # The number of the run that is going on, and of the one at the last tick.
        self.run = self.seen = 0
        signal.signal(signal.SIGVTALRM, self.on_tick)
        signal.siginterrupt(signal.SIGVTALRM, False)
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK, TICK)
        self.on_tick()

    def stop(self):
        # type: () -> None
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_PROF, 0)

    def on_tick(self, *_):
        # type: (Any) -> None
        # No handler runs during a call to a built-in, and then this timer runs out.
        signal.setitimer(signal.ITIMER_PROF, 2 * self.limit + GRACE)
        now = cpu_time()
        self.is_late = now - self.start > TURN
        if self.run != self.seen:
            self.seen, self.since = self.run, now
        elif self.run and now - self.since > self.limit:
            self.run = 0
            raise TooSlow


class Numbers(dict):  # type: ignore[type-arg]
    """The value of each literal."""

    def __missing__(self, text):
        # type: (str) -> Any
        self[text] = value = int(text) if text.lstrip("-").isdigit() else float(text)
        return value


def native(value):
    # type: (Any) -> Any
    """JSON gives Python 2 unicode strings, where its programs expect str."""
    if isinstance(value, list):
        return [native(item) for item in value]
    return value.encode("utf-8") if PY2 and isinstance(value, Text) else value


class Case:
    def __init__(self, request):
        # type: (dict[str, Any]) -> None
        self.verb, self.function = request["verb"], str(request["function"])
        self.input, self.data = native(request["input"]), request["input"].encode("utf-8")
        lines = request["input"].split("\n")
        self.is_curried = self.verb == "invoke" and int(lines.pop(0).split()[0]) & 1
        if self.verb in ("apply", "invoke"):
            self.arguments = marshal.dumps([native(json.loads(line)) for line in lines if line])
        sys.argv[1:] = [self.input] * (self.verb == "argv")

    def open(self, file, mode="r"):
        # type: (Any, str) -> Any
        if file != 0:
            return open(file, mode)
        return io.BytesIO(self.data) if "b" in mode else sys.stdin

    def compile(self, source):
        # type: (str) -> Any
        source = BARE.sub("_caddieBare=", source, count=1) if self.function == "-" else source
        return compile(native(source), "source", "exec", 0, True)

    def run(self, code, main):
        # type: (Any, dict[str, Any]) -> tuple[str, Any]
        """A runner's word and payload."""
        if not self.function:
            sys.stdin = Stream(self.input if self.verb == "stdin" else "")
            main.update(open=self.open, __name__="__main__")
        eval(code, main)
        if not self.function:
            return "exit", "0"
        result = main["_caddieBare" if self.function == "-" else self.function]
        if self.verb == "call":
            result = result(self.input) or ""
            return ("text", result) if isinstance(result, (str, Text)) else ("other", "")
        arguments = marshal.loads(self.arguments)
        for group in [[one] for one in arguments] if self.is_curried else [arguments]:
            result = result(*group)
        if self.verb == "apply":
            return "text", encode(result)
        return "text", '{"value":%s,"truthy":%s}' % (encode(result), "true" if result else "false")


def item_count(value):
    # type: (Any) -> int
    """Roughly how many items it has in all."""
    if isinstance(value, (list, tuple)) and value:
        return len(value) * item_count(value[0])
    return len(value) if isinstance(value, (str, bytes)) else 1


def frozen(value):
    # type: (Any) -> Any
    """A copy that later changes to a list leave alone."""
    if type(value) is not list:
        return value
    return [frozen(item) for item in value] if list in map(type, value) else value[:]


def reading(code, scope):
    # type: (str, dict[str, Any]) -> int | str
    try:
        if code not in COMPILED:
            COMPILED[code] = None
            COMPILED[code] = compile(native(code), "code", "eval")
        value = eval(COMPILED[code], scope)
    except Exception:
        return "error"
    if isinstance(value, int) and abs(value) < 1 << 62:
        return int(value)
    return "whole" if hasattr(value, "__len__") or isinstance(value, (float, complex)) else "error"


class Tracer:
    """Keeps a random few of the visits that differ."""

    def __init__(self, request):
        # type: (dict[str, Any]) -> None
        self.names = [name for name in request["names"] if "$" not in name]
        self.codes, self.most = request["codes"], request["visits"]
        self.seen = set()  # type: set[tuple[int, ...]]
        self.scopes = {}  # type: dict[int, dict[str, Any]]

    def prepare(self, source):
        # type: (str) -> str
        readers = "".join("lambda:%s," % name for name in self.names)
        return source.replace("_caddieVisit", "_caddieVisit(%s)" % readers)

    def visit(self, *readers):
        # type: (Any) -> Any
        scope = {}
        for name, read in zip(self.names, readers):
            try:
                scope[name] = read()
            except NameError:
                pass  # It is not in scope here.
        key = tuple(value if isinstance(value, int) else id(value) for value in scope.values())
        if key not in self.seen:
            self.seen.add(key)
            count = len(self.seen)
            place = random.randrange(count) if count > self.most else count - 1
            if place < self.most:
                small = [name for name in scope if item_count(scope[name]) <= LARGEST_VALUE]
                self.scopes[place] = {name: frozen(scope[name]) for name in small}
        return lambda value: value

    def visits(self):
        # type: () -> list[list[int | str]]
        return [[reading(code, scope) for code in self.codes] for scope in self.scopes.values()]


def serve(request):
    # type: (dict[str, Any]) -> str
    case, clock, tracer = Case(request), Clock(request["seconds"]), Tracer(request)
    numbers, is_careful, longest = Numbers(), request["careful"], request["longest"]
    places = {}  # type: dict[tuple[str, Any, Any], bytes]
    rows, code, size = request.get("numbers"), None, 0
    names = ["_caddie%d" % number for number in range(len(rows[0]))] if rows else []
    sys.stdout = output = Stream()
    for number, item in enumerate(rows or request["sources"], 1):
        try:
            clock.run = number
            if rows:
                code = code or case.compile(request["source"])
                word, payload = case.run(code, dict(zip(names, map(numbers.__getitem__, item))))
            else:
                code = case.compile(tracer.prepare(item))
                word, payload = case.run(code, {"_caddieVisit": tracer.visit})
            clock.run = 0
        except BaseException as error:
            clock.run = 0
            is_quiet = isinstance(error, SystemExit) and not error.code
            word, payload = ("threw", "") if case.function else ("exit", "0" if is_quiet else "1")
            word = "slow" if isinstance(error, TooSlow) else word
        printed = output.getvalue() + "\n" * getattr(output, "softspace", 0)
        if printed or sys.stdout is not output:
            sys.stdout = output = Stream()
        run = word, payload[:longest], printed[:longest]
        line = places.get(run)
        if not line:
            places[run] = b"%d\n" % len(places)
            texts = [it.decode("utf-8", "replace") if isinstance(it, bytes) else it for it in run]
            line = encode(texts).encode("ascii") + b"\n"
            size += len(line)
        LINES.write(line)
        if is_careful:
            LINES.flush()
        if clock.is_late or size > MOST_LINE_BYTES:
            break
    clock.stop()
    LINES.flush()
    return encode(tracer.visits())


def main():
    # type: () -> None
    warnings.simplefilter("ignore")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    reply = b""
    while True:
        REPLIES.write(b"text %d\n%s" % (len(reply), reply))
        REPLIES.flush()
        header = REQUESTS.readline().split() or sys.exit()
        reply = serve(json.loads(REQUESTS.read(int(header[1])).decode("utf-8"))).encode("ascii")


main()
