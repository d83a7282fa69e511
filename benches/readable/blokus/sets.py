"""Mini Blokus by a search over sets of cells. A cell is y * 64 + x."""

PIECES = [
    [(0, 0)],
    [(0, 0), (0, 1)],
    [(0, 0), (0, 1), (0, 2)],
    [(0, 0), (0, 1), (1, 0)],
    [(0, 0), (0, 1), (0, 2), (0, 3)],
    [(0, 0), (0, 1), (1, 0), (1, 1)],
    [(0, 0), (0, 1), (0, 2), (1, 0)],
    [(0, 0), (0, 1), (0, 2), (1, 1)],
    [(0, 0), (0, 1), (1, 1), (1, 2)],
]
EDGES = [-64, -1, 1, 64]
CORNERS = [-65, -63, 63, 65]


def orientations(piece: list) -> set:
    """Every way to lay the piece so that it covers cell 0."""
    found = set()
    for flip in range(2):
        for turn in range(4):
            piece = [(x, -y) for y, x in piece]
            for origin_y, origin_x in piece:
                cells = [(y - origin_y) * 64 + x - origin_x for y, x in piece]
                found.add(frozenset(cells))
        piece = [(x, y) for y, x in piece]
    return found


SHAPES = [orientations(piece) for piece in PIECES]


def neighbours(cells: set, steps: list) -> set:
    return {cell + step for cell in cells for step in steps}


def most_cells(free: frozenset, anchors: frozenset, unused: frozenset, known: dict) -> int:
    """How many more cells can be placed."""
    key = (free, anchors, unused)
    if key in known:
        return known[key]
    best = 0
    for index in unused:
        for anchor in anchors:
            for shape in SHAPES[index]:
                cells = {anchor + offset for offset in shape}
                if not cells.issubset(free):
                    continue
                rest = free - cells - neighbours(cells, EDGES)
                reach = (anchors | neighbours(cells, CORNERS)) & rest
                placed = len(cells) + most_cells(rest, reach, unused - {index}, known)
                if placed > best:
                    best = placed
    known[key] = best
    return best


def main() -> None:
    for _ in range(int(input())):
        height, width = map(int, input().split())
        free = set()
        for y in range(height):
            row = input()
            for x in range(width):
                if row[x] == ".":
                    free.add(y * 64 + x)
        placed = most_cells(frozenset(free), frozenset([0]), frozenset(range(9)), {})
        if placed == 29:
            print(50)
        else:
            print(placed - 29)


if __name__ == "__main__":
    main()
