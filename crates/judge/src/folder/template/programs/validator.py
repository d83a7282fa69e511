"""Reads an input, and exits with an error if it is not legal."""

import json
import sys

numbers: object = json.load(sys.stdin)
if not (isinstance(numbers, list) and numbers and all(type(it) is int for it in numbers)):
    sys.exit("an input is a list of one or more integers")
