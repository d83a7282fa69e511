// Runs many fillings of a source on one case, in Node.js 12 or later.
//
// docs/filling.md describes the requests.
"use strict";

const { Buffer } = require("buffer");
const fs = require("fs");
const process = require("process");
const { format } = require("util");
const { createContext, Script } = require("vm");

/** @typedef {{verb: string, function: string, input: string, seconds: number, longest: number, careful: boolean, names: string[], codes: string[], visits: number, sources?: string[], source?: string, numbers?: string[][]}} Task */

/** The milliseconds for one request. */
const TURN = 250;
const MOST_LINE_BYTES = 1 << 23;
const EXIT = Symbol("exit");
const compiled = new Map();

/** @param {number} descriptor @param {string} text */
function write(descriptor, text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(descriptor, bytes, sent);
}

/** @param {number} length */
function read(length) {
  const bytes = Buffer.alloc(length);
  for (let size = 0; size < length; ) size += fs.readSync(3, bytes, size, length - size, null) || process.exit(0);
  return bytes.toString();
}

/** A copy that later changes to an array leave alone. @param {unknown} value @returns {unknown} */
function frozen(value) {
  return Array.isArray(value) ? value.map(frozen) : value;
}

/** What some code gives in a scope. @param {string} code @param {object} scope */
function reading(code, scope) {
  try {
    if (!compiled.has(code)) compiled.set(code, Function(`with(this)return ${code}`));
    const value = compiled.get(code).call(scope);
    if (Number.isSafeInteger(value) || typeof value === "boolean") return +value;
    return value === undefined || Number.isNaN(value) || typeof value === "function" ? "error" : "whole";
  } catch {
    return "error";
  }
}

class Case {
  /** @param {Task} task */
  constructor(task) {
    this.task = task;
    this.printed = "";
    /** A random few of the visits that differ. @type {object[]} */
    this.scopes = [];
    this.seen = new Set();
    const lines = task.input.split("\n");
    this.isCurried = task.verb === "invoke" && parseInt(`${lines.shift()}`) & 1;
    this.arguments = `[${lines.filter(Boolean)}]`;
    const input = Buffer.from(task.verb === "stdin" ? task.input : "");
    const files = { readFileSync: (/** @type {unknown} */ _, /** @type {unknown} */ encoding) => (encoding ? `${input}` : input) };
    const print = (/** @type {unknown} */ text) => {
      if ((this.printed += text).length > task.longest) throw RangeError();
    };
    const exit = () => {
      throw EXIT;
    };
    /** What a source finds in place of these globals. */
    this.world = {
      require: (/** @type {string} */ name) => (name === "fs" ? files : require(name)),
      console: { log: (/** @type {unknown[]} */ ...values) => print(`${format(...values)}\n`) },
      process: { argv: ["node", "source", task.input], stdout: { write: print }, exit },
      _caddieVisit: (/** @type {(() => unknown)[]} */ ...readers) => this.visit(readers),
    };
  }

  /** @param {(() => unknown)[]} readers */
  visit(readers) {
    /** @param {() => unknown} reader @param {number} at @returns {[string, unknown][]} */
    const entry = (reader, at) => {
      try {
        return [[this.task.names[at], reader()]];
      } catch {
        return []; // It is not in scope here.
      }
    };
    const scope = readers.flatMap(entry);
    const key = scope.map(([, value]) => (typeof value === "number" || typeof value === "string" ? value : "")).join();
    if (!this.seen.has(key)) {
      const count = this.seen.add(key).size;
      const place = count > this.task.visits ? Math.floor(Math.random() * count) : count - 1;
      if (place < this.task.visits) this.scopes[place] = Object.fromEntries(scope.map(([name, value]) => [name, frozen(value)]));
    }
    return (/** @type {unknown} */ value) => value;
  }

  visits() {
    return this.scopes.map((scope) => this.task.codes.map((code) => reading(code, scope)));
  }

  /** @param {string} source @param {number} count how many numbers it takes */
  compile(source, count) {
    const { names, function: name } = this.task;
    const text = source.split("_caddieVisit").join(`_caddieVisit(${names.map((word) => `()=>${word}`)})`);
    const numbers = Array.from({ length: count }, (_, number) => `_caddie${number}`);
    const body = name === "-" ? `return ${text.trimStart()}` : `${text}\n;return ${name}`;
    return Function(...Object.keys(this.world), ...numbers, body).bind(null, ...Object.values(this.world));
  }

  /** A runner's word and payload. @param {any} result what the source gave when it was loaded */
  finish(result) {
    const { verb, input } = this.task;
    if (!this.task.function) return ["exit", "0"];
    if (verb === "call") return typeof (result = result(input) || "") === "string" ? ["text", result] : ["other", ""];
    const values = JSON.parse(this.arguments);
    for (const group of this.isCurried ? values.map((/** @type {unknown} */ one) => [one]) : [values]) result = result(...group);
    const json = JSON.stringify(result) || "null";
    return ["text", verb === "apply" ? json : `{"value":${json},"truthy":${Boolean(result)}}`];
  }
}

/** @param {Task} task */
function serve(task) {
  const { numbers, sources = [], source = "" } = task;
  const [one, start, limit] = [new Case(task), Date.now(), Math.ceil(task.seconds * 1000)];
  /** @type {Map<string, number>} */
  const places = new Map();
  /** @type {Function | undefined} */
  let shared;
  let [done, size, lines] = [0, 0, ""];
  const isDue = () => done < (numbers || sources).length && size < MOST_LINE_BYTES;

  /** @param {string[]} reply */
  function record(reply) {
    const line = JSON.stringify([...reply, one.printed].map((text) => text.slice(0, task.longest)));
    lines += `${places.has(line) ? places.get(line) : line}\n`;
    if (!places.has(line)) size += places.set(line, places.size) && line.length;
    [one.printed, done] = ["", done + 1];
    if (task.careful) lines = (write(1, lines), "");
  }

  function run() {
    try {
      if (!numbers) return one.finish(one.compile(sources[done], 0)());
      shared = shared || one.compile(source, numbers[0].length);
      return one.finish(shared && shared(...numbers[done].map(Number)));
    } catch (error) {
      return task.function ? ["threw", ""] : ["exit", error === EXIT ? "0" : "1"];
    }
  }

  // Runs start during one limit, and are stopped after two.
  context.work = () => {
    for (const end = Date.now() + limit; isDue() && Date.now() <= end; ) record(run());
  };
  while (isDue() && Date.now() - start < TURN) {
    try {
      script.runInContext(context, { timeout: 2 * limit });
    } catch {
      if (isDue()) record(["slow", ""]);
    }
  }
  write(1, lines);
  return JSON.stringify(one.visits());
}

const [context, script] = [createContext({}), new Script("work()")];
for (let reply = ""; ; ) {
  write(4, `text ${Buffer.byteLength(reply)}\n${reply}`);
  let header = "";
  while (!header.endsWith("\n")) header += read(1);
  reply = serve(JSON.parse(read(Number(header.split(" ")[1]))));
}
