"""Cover a shape with bricks by trying each of the four offsets of the coarse grid."""

import sys

# The cells of a coarse cell in reading order, for the bricks 1 to 7.
SHAPES = ["0000", "..00", "00..", ".000", "0.00", "00.0", "000."]


def cell_at(rows: list[str], y: int, x: int) -> str:
    if 0 <= y < len(rows) and 0 <= x < len(rows[0]):
        return rows[y][x]
    return "."


def cover(rows: list[str], top: int, left: int) -> list[str] | None:
    result = []
    for y in range(len(rows)):
        line = ""
        for x in range(len(rows[0])):
            if rows[y][x] == ".":
                line += "."
                continue
            corner_y = y - (y + top) % 2
            corner_x = x - (x + left) % 2
            shape = ""
            for dy in range(2):
                for dx in range(2):
                    shape += cell_at(rows, corner_y + dy, corner_x + dx)
            if shape not in SHAPES:
                return None
            line += str(SHAPES.index(shape) + 1)
        result.append(line)
    return result


def main() -> None:
    rows = sys.stdin.read().splitlines()
    for top in range(2):
        for left in range(2):
            covering = cover(rows, top, left)
            if covering is not None:
                print("\n".join(covering))
                return


if __name__ == "__main__":
    main()
