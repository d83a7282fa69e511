"""Runs a source on an input as the judge would, but within this process."""

from __future__ import annotations

import io
import json
import signal
import sys
from types import CodeType, FunctionType
from typing import Any, Callable


class Late(BaseException):
    """A run has used up its time."""


def stop(*_: Any) -> None:
    raise Late


def within(seconds: float, work: Callable[[], Any]) -> Any:
    """The timer repeats, as a source may catch what it raises."""
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.001)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Harness:
    def __init__(self, request: dict[str, Any]) -> None:
        self.form, self.name = request["form"], request["function"]
        self.is_curried = request["is_curried"]
        self.inputs: list[str] = request["inputs"]

    def run(self, code: CodeType, hooks: dict[str, Any], text: str) -> None:
        sys.argv = ["answer", text][: 1 + (self.form == "argv")]
        given = (text if self.form == "stdin" else "").encode()
        sys.stdin, sys.stdout = io.TextIOWrapper(io.BytesIO(given)), io.StringIO()

        def open_input(file: Any, mode: str = "r") -> Any:
            return open(file, mode) if file else sys.stdin.buffer if "b" in mode else sys.stdin

        names = {**hooks, "__name__": "answer" if self.name else "__main__", "open": open_input}
        exec(code, names)
        if self.name:
            own = [it for it in names.values() if isinstance(it, FunctionType)]
            result = names.get(self.name) or own[-1]
            values = [*map(json.loads, text.splitlines())] if self.form == "values" else [text]
            for some in [[it] for it in values] if self.is_curried else [values]:
                result = result(*some)
