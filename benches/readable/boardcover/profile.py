import sys


def count(rows, width):
    """Sweep the cells, keeping the number of ways to reach each pattern of covered ones."""
    stride = width + 1
    # A wall ends each row, so no tromino wraps round.
    cells = "#".join(rows) + "#"
    white = 0
    for index, cell in enumerate(cells):
        if cell == ".":
            white |= 1 << index
    trominoes = [
        3 | 1 << stride,
        3 | 2 << stride,
        1 | 3 << stride,
        1 | 3 << (stride - 1),
    ]

    ways = {white: 1}
    for index in range(len(cells)):
        following = {}
        for remaining, number in ways.items():
            if not remaining >> index & 1:
                following[remaining] = following.get(remaining, 0) + number
                continue
            for tromino in trominoes:
                placed = tromino << index
                if remaining & placed == placed:
                    rest = remaining ^ placed
                    following[rest] = following.get(rest, 0) + number
        ways = following
    return ways.get(0, 0)


boards = int(sys.stdin.readline())
for _ in range(boards):
    height, width = map(int, sys.stdin.readline().split())
    rows = []
    for _ in range(height):
        rows.append(sys.stdin.readline().strip())
    print(count(rows, width))
