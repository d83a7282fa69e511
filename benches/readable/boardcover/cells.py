"""Count tromino coverings: the first white cell must be covered somehow."""

from functools import lru_cache

# The other two cells of each tromino, from its first cell in reading order.
TROMINOES = [
    ((0, 1), (1, 0)),
    ((0, 1), (1, 1)),
    ((1, 0), (1, 1)),
    ((1, 0), (1, -1)),
]


@lru_cache(maxsize=4096)
def count_coverings(white: frozenset) -> int:
    if len(white) == 0:
        return 1
    y, x = min(white)
    total = 0
    for tromino in TROMINOES:
        cells = {(y, x)}
        for dy, dx in tromino:
            cells.add((y + dy, x + dx))
        if cells.issubset(white):
            total += count_coverings(white - cells)
    return total


def read_board() -> frozenset:
    height, width = map(int, input().split())
    white = set()
    for y in range(height):
        row = input()
        for x in range(width):
            if row[x] == ".":
                white.add((y, x))
    return frozenset(white)


def main() -> None:
    boards = int(input())
    for _ in range(boards):
        print(count_coverings(read_board()))


if __name__ == "__main__":
    main()
