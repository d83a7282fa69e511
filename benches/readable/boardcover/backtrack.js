const fs = require("fs");

// The other two cells of each tromino, from its first cell in reading order.
const TROMINOES = [
  [0, 1, 1, 0],
  [0, 1, 1, 1],
  [1, 0, 1, 1],
  [1, 0, 1, -1],
];

/** The number of ways to cover the white cells, which are listed in reading order. */
function countCoverings(white) {
  if (white.length === 0) {
    return 1;
  }
  const first = white[0];
  let total = 0;
  for (const [ay, ax, by, bx] of TROMINOES) {
    const second = first + ay * 32 + ax;
    const third = first + by * 32 + bx;
    if (white.includes(second) && white.includes(third)) {
      const rest = white.filter((cell) => cell !== first && cell !== second && cell !== third);
      total += countCoverings(rest);
    }
  }
  return total;
}

const tokens = fs.readFileSync("/dev/stdin", "utf8").trim().split(/\s+/);
const boards = Number(tokens.shift());
for (let board = 0; board < boards; board++) {
  const height = Number(tokens.shift());
  const width = Number(tokens.shift());
  const white = [];
  for (let y = 0; y < height; y++) {
    const row = tokens.shift();
    for (let x = 0; x < width; x++) {
      if (row[x] === ".") {
        white.push(y * 32 + x);
      }
    }
  }
  console.log(countCoverings(white));
}
