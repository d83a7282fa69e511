// Runs a source as code.golf does: caddie_golf.js SOURCE [ARGUMENT...].
//
// It is a script and not a module, as a module's own `arguments` would hide the site's.
"use strict";

const { process } = globalThis;
process.argv.splice(1, 1);
const [, path, ...words] = process.argv;
const put = process.stdout.write.bind(process.stdout);
const textOf = String;

/** @param {unknown[]} values @param {string} end */
function show(values, end) {
  put(values.map(textOf).join(" ") + end);
}

const vm = require("vm");
const source = require("fs").readFileSync(path, "utf8");
const print = (/** @type {unknown[]} */ ...values) => show(values, "\n");

// The site runs V8's own shell, which has none of Node's globals.
const shared = [...vm.runInNewContext("Reflect.ownKeys(this)"), "performance", "setTimeout"];
const scope = globalThis;
for (const name of Object.getOwnPropertyNames(scope)) {
  if (!shared.includes(name)) Reflect.deleteProperty(scope, name);
}
Object.assign(scope.console, { log: print, info: print });
Object.assign(scope, {
  arguments: words,
  print,
  write: (/** @type {unknown[]} */ ...values) => show(values, ""),
  quit: process.exit,
});
vm.runInThisContext(source, { filename: path });
