"""compare.py INPUT ANSWER FEEDBACK_DIR exact|lines|json [TOLERANCE NUMBER]... < OUTPUT

An output validator for the comparisons that Kattis's default one does not make.
"""

import json
import math
import sys
from decimal import Decimal
from pathlib import Path
from typing import NoReturn


def lines(text: bytes) -> "list[bytes]":
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


def without_newline(text: bytes) -> bytes:
    return text[:-1] if text.endswith(b"\n") else text


def refuse(constant: str) -> NoReturn:
    raise ValueError(f"JSON has no {constant}")


def parse(text: bytes) -> object:
    """Numbers keep all their digits."""
    return json.loads(text.decode(), parse_int=Decimal, parse_float=Decimal, parse_constant=refuse)


def are_equal(given: object, wanted: object, bounds: "list[float]") -> bool:
    if isinstance(given, list) and isinstance(wanted, list):
        has_length = len(given) == len(wanted)
        return has_length and all(are_equal(it, wanted[at], bounds) for at, it in enumerate(given))
    if isinstance(given, dict) and isinstance(wanted, dict):
        has_keys = given.keys() == wanted.keys()
        return has_keys and all(are_equal(given[key], wanted[key], bounds) for key in wanted)
    if isinstance(given, Decimal) and isinstance(wanted, Decimal) and bounds:
        bound = max(bounds[0], bounds[1] * abs(float(wanted)))
        is_near = math.isfinite(bound) and abs(float(given) - float(wanted)) <= bound
        return is_near or given == wanted
    return type(given) is type(wanted) and given == wanted


def is_right(output: bytes, answer: bytes, flags: "list[str]") -> bool:
    if flags[0] == "exact":
        return without_newline(output) == without_newline(answer)
    if flags[0] == "lines":
        return lines(output) == lines(answer)
    wanted = parse(answer)
    try:
        given = parse(output)
    except (ValueError, ArithmeticError, RecursionError):
        # A string may come without its quotes.
        return isinstance(wanted, str) and wanted.encode() in (output, without_newline(output))
    return are_equal(given, wanted, [float(bound) for bound in flags[2::2]])


if is_right(sys.stdin.buffer.read(), Path(sys.argv[2]).read_bytes(), sys.argv[4:]):
    sys.exit(42)
message: str = f"the output is not the answer, compared as: {' '.join(sys.argv[4:])}\n"
Path(sys.argv[3], "judgemessage.txt").write_text(message)
sys.exit(43)
