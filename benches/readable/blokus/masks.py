import sys

# A board is an integer with this many bits to a row, which leaves a margin.
STRIDE = 36
DRAWINGS = ["#", "##", "###", "##/#", "####", "##/##", "###/#", "###/.#", "##/.##"]


def variants(drawing):
    """The bit masks of a piece in each turn and flip."""
    cells = []
    for y, row in enumerate(drawing.split("/")):
        for x, mark in enumerate(row):
            if mark == "#":
                cells.append((y, x))
    masks = set()
    for step in range(8):
        if step % 2 == 0:
            cells = [(x, y) for y, x in cells]
        else:
            cells = [(-y, x) for y, x in cells]
        offsets = [y * STRIDE + x for y, x in cells]
        lowest = min(offsets)
        masks.add(sum(1 << (offset - lowest) for offset in offsets))
    return masks


def best_score(free, size):
    # Each placement is its piece's bit, its cells, and the cells that touch it.
    placements = []
    for number, masks in enumerate(PIECES):
        for mask in masks:
            for shift in range(size):
                cells = mask << shift
                if cells & free == cells:
                    sides = cells << 1 | cells >> 1
                    edges = cells | sides | cells << STRIDE | cells >> STRIDE
                    corners = sides << STRIDE | sides >> STRIDE
                    placements.append((1 << number, cells, edges, corners))

    best = 0
    seen = set()
    stack = [(0, 0, 0, 1)]
    while stack:
        used, covered, blocked, anchors = stack.pop()
        best = max(best, bin(covered).count("1"))
        for piece, cells, edges, corners in placements:
            if cells & anchors and not cells & blocked and not used & piece:
                if covered | cells not in seen:
                    seen.add(covered | cells)
                    stack.append((used | piece, covered | cells, blocked | edges, anchors | corners))
    return 50 if best == 29 else best - 29


PIECES = [variants(drawing) for drawing in DRAWINGS]
for _ in range(int(sys.stdin.readline())):
    height, width = map(int, sys.stdin.readline().split())
    free = 0
    for y in range(height):
        row = sys.stdin.readline().strip()
        for x, cell in enumerate(row):
            if cell == ".":
                free |= 1 << (y * STRIDE + x)
    print(best_score(free, height * STRIDE))
