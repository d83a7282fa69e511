const fs = require("fs");
const line = fs.readFileSync(0, "utf8").trim();
const words = line.split(" ");
const changed = words.map(function (word) {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
});
console.log(changed.join(" "));
