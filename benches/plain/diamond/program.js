const size = parseInt(require("fs").readFileSync(0, "utf8"), 10);
const rows = [];
for (let row = 1; row <= size; row++) {
  rows.push(" ".repeat(size - row) + "*".repeat(2 * row - 1));
}
for (let row = size - 1; row >= 1; row--) {
  rows.push(" ".repeat(size - row) + "*".repeat(2 * row - 1));
}
console.log(rows.join("\n"));
