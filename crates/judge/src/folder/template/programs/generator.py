"""generator.py SEED NUMBER: prints one input. NUMBER counts the cases from 1."""

import json
import random
import sys

random.seed(int(sys.argv[1]))
length: int = int(sys.argv[2])
print(json.dumps([random.randint(-1000, 1000) for _ in range(length)]))
