"""Runs a source with hooks at some places, and keeps samples of the values there."""

from __future__ import annotations

import ast
import builtins
import contextlib
import marshal
import random
from collections import Counter
from functools import partial
from time import process_time
from typing import Any

from places import Place, Source
from running import Harness, within

# After the first few inputs, recording ends when it has taken this many seconds.
FEWEST_INPUTS, SECONDS = 4, 0.06
SAMPLES_AN_INPUT = 10


def copy(value: Any) -> Any:
    """`None` for what can be neither copied nor shared."""
    if isinstance(value, (int, float, str, range, type, type(len))):
        return value
    try:
        return marshal.loads(marshal.dumps(value))
    except ValueError:
        return None


def expression(text: str) -> Any:
    return ast.parse(text, mode="eval").body


class Recorder(ast.NodeTransformer):
    def __init__(self, source: Source, chosen: list[Place]) -> None:
        self.source, self.chosen = source, chosen
        self.numbers = {place.key: number for number, place in enumerate(chosen)}
        # On the current input, how often each place has had each value, and has been sampled.
        self.seen: Counter[Any] = Counter()
        self.taken: Counter[int] = Counter()
        self.entered: dict[int, Any] = {}

    def number(self, node: Any) -> int | None:
        place = self.source.places.get(node)
        return self.numbers.get(place.key) if place else None

    def hook(self, name: str, number: int, *values: Any) -> Any:
        """A call that passes a place's number, and a function that holds all the variables."""
        call = expression(f"{name}({number},lambda:[{','.join(self.source.names)}])")
        call.args += values
        return call

    def visit(self, node: Any) -> Any:
        number, new = self.number(node), self.generic_visit(node)
        if number is not None and isinstance(node, ast.FunctionDef):
            node.decorator_list.append(expression(f"_calls_({number})"))
        elif number is not None:
            return self.hook("_value_", number, new)
        statements = [new]
        for name in self.source.names if isinstance(node, ast.stmt) else ():
            if (number := self.number((node, name))) is not None:
                statements.insert(0, ast.Expr(self.hook("_before_", number)))
                statements.append(ast.Expr(self.hook("_after_", number, ast.Constant(name))))
        return statements if len(statements) > 1 else new

    def scope(self, holder: Any) -> dict[str, Any]:
        found = {name: holder.__globals__.get(name) for name in self.source.names}
        for name, cell in zip(holder.__code__.co_freevars, holder.__closure__ or ()):
            found[name] = None
            with contextlib.suppress(ValueError):
                found[name] = cell.cell_contents
        copies = ((name, copy(value)) for name, value in found.items() if value is not None)
        return {name: value for name, value in copies if value is not None}

    def wants(self, number: int, value: Any) -> bool:
        """Takes rare values, and ever fewer of the common ones."""
        mark, taken = (number, value if isinstance(value, int) else None), self.taken[number]
        self.seen[mark] += 1
        is_rare = random.random() * self.seen[mark] < 1.5
        is_due = is_rare and random.random() * taken < SAMPLES_AN_INPUT
        self.taken[number] += is_due
        return is_due and taken < 3 * SAMPLES_AN_INPUT

    def keep(self, number: int, scope: dict[str, Any], value: Any) -> None:
        if (value := copy(value)) is not None:
            self.chosen[number].samples.append(({"__builtins__": builtins, **scope}, value))

    def on_value(self, number: int, holder: Any, value: Any) -> Any:
        goal = bool(value) if self.chosen[number].is_condition else value
        if self.wants(number, goal):
            self.keep(number, self.scope(holder), goal)
        return value

    def before(self, number: int, holder: Any) -> None:
        self.entered[number] = self.wants(number, None) and self.scope(holder)

    def after(self, number: int, holder: Any, name: str) -> None:
        if scope := self.entered.pop(number, None):
            self.keep(number, scope, self.scope(holder).get(name))

    def watch_calls(self, number: int, function: Any) -> Any:
        def call(*arguments: Any, **named: Any) -> Any:
            given = dict(zip(function.__code__.co_varnames, map(copy, arguments)))
            result = function(*arguments, **named)
            if self.wants(number, result):
                self.keep(number, given, result)
            return result

        return call

    def record(self, harness: Harness) -> None:
        hooks = {
            "_value_": self.on_value,
            "_before_": self.before,
            "_after_": self.after,
            "_calls_": lambda number: partial(self.watch_calls, number),
        }
        tree = self.visit(self.source.tree)
        # A function with no name is given the one that the judge knows it by.
        if isinstance(tree.body[-1], ast.Expr) and harness.name:
            tree.body[-1] = ast.Assign([ast.Name(harness.name, ast.Store())], tree.body[-1].value)
        code = compile(ast.fix_missing_locations(tree), "answer", "exec")
        end = process_time() + SECONDS
        for at, text in enumerate(harness.inputs):
            if at < FEWEST_INPUTS or process_time() < end:
                self.seen.clear()
                self.taken.clear()
                with contextlib.suppress(BaseException):
                    within(SECONDS, partial(harness.run, code, hooks, text))
