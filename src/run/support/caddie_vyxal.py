"""Runs a Vyxal program: caddie_vyxal.py SOURCE -FLAGS [INPUT].

It is an ordinary Python program, so the Python runner can keep it warm.
"""

import sys

from vyxal.main import execute_vyxal

execute_vyxal(sys.argv[1], sys.argv[2].lstrip("-"), sys.argv[3:])
