"""Reads an input, and prints its answer."""

import json

numbers: list[int] = sorted(json.loads(input()))
print(json.dumps(numbers[-1] - numbers[0]))
