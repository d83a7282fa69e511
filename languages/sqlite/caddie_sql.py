"""Runs SQL as code.golf does: caddie_sql.py SOURCE [ARGUMENT...].

The arguments are the rows of `argv(arg)`. Each row's first column is printed, unless it is NULL.
"""

import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path


def statements(source: str) -> Iterator[str]:
    """Cuts a source at the semicolons that end a statement."""
    statement = ""
    for piece in source.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement[:-1]


database = sqlite3.connect(":memory:", isolation_level=None)
database.text_factory = bytes
database.execute("CREATE TABLE argv(arg TEXT)")
database.executemany("INSERT INTO argv VALUES(?)", zip(sys.argv[2:]))
try:
    for statement in statements(Path(sys.argv[1]).read_bytes().decode()):
        for first, *_ in database.execute(statement):
            (text,) = database.execute("SELECT CAST(? AS TEXT)", [first]).fetchone()
            if text is not None:
                sys.stdout.buffer.write(text.partition(b"\0")[0] + b"\n")
except sqlite3.Error as error:
    sys.exit(str(error))
