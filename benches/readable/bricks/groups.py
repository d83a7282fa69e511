# A brick's number, by the bits of its cells: 1 and 2 above, 4 and 8 below.
BRICKS = {15: "1", 12: "2", 3: "3", 14: "4", 13: "5", 11: "6", 7: "7"}


def solve(grid):
    """Group the filled cells by coarse cell, and check that each group is a brick."""
    rows = grid.split()
    filled = []
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell == "0":
                filled.append((y, x))

    for down, right in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        masks = {}
        for y, x in filled:
            key = ((y + down) // 2, (x + right) // 2)
            bit = 1 << ((y + down) % 2 * 2 + (x + right) % 2)
            masks[key] = masks.get(key, 0) | bit
        if all(mask in BRICKS for mask in masks.values()):
            picture = [list(row) for row in rows]
            for y, x in filled:
                key = ((y + down) // 2, (x + right) // 2)
                picture[y][x] = BRICKS[masks[key]]
            return "\n".join("".join(row) for row in picture)
    return None
