// The cells of a coarse cell in reading order, for the bricks 1 to 7.
const SHAPES = ["0000", "..00", "00..", ".000", "0.00", "00.0", "000."];

function cellAt(rows, y, x) {
  if (rows[y] === undefined || rows[y][x] === undefined) {
    return ".";
  }
  return rows[y][x];
}

/** The covering with the coarse grid at this offset, or null. */
function cover(rows, top, left) {
  const lines = [];
  for (let y = 0; y < rows.length; y++) {
    let line = "";
    for (let x = 0; x < rows[y].length; x++) {
      if (rows[y][x] === ".") {
        line += ".";
        continue;
      }
      const cornerY = y - ((y + top) % 2);
      const cornerX = x - ((x + left) % 2);
      const upper = cellAt(rows, cornerY, cornerX) + cellAt(rows, cornerY, cornerX + 1);
      const lower = cellAt(rows, cornerY + 1, cornerX) + cellAt(rows, cornerY + 1, cornerX + 1);
      const brick = SHAPES.indexOf(upper + lower) + 1;
      if (brick === 0) {
        return null;
      }
      line += String(brick);
    }
    lines.push(line);
  }
  return lines.join("\n");
}

function solve(grid) {
  const rows = grid.trim().split("\n");
  for (let offset = 0; offset < 4; offset++) {
    const covering = cover(rows, Math.floor(offset / 2), offset % 2);
    if (covering !== null) {
      return covering;
    }
  }
  return "";
}
