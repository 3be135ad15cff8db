// How long `mgc run` takes over a one-line program, against what Node and clang take to start.
// Usage: node e2e/bench/start-up.js. The commands take turns, so that a change in the machine's load reaches them all.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const [MOST_ROUNDS, MOST_SECONDS] = [21, 12];

const cwd = mkdtempSync(join(tmpdir(), "mg-start-up-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, "empty.c"), "int main(void) { return 0; }\n");

const env = {
  ...process.env,
  PATH: [join(import.meta.dirname, "../../node_modules/.bin"), process.env.PATH].join(delimiter),
  MGC_CACHE: join(cwd, "cache"),
  NODE_EXTRA_CA_CERTS: undefined,
};

function millisecondsOf([command, ...args]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(`${command} failed:\n${stderr}`);
  return performance.now() - start;
}

const COMMANDS = {
  node: ["node", "-e", "0"],
  clang: ["clang-18", "empty.c", "-o", "empty"],
  uncached: ["mgc", "run", "line.mg"],
  cached: ["mgc", "run", "line.mg"],
};

/** Each round has a new program, which its first run builds and its second finds in the cache. */
function round(number) {
  writeFileSync(join(cwd, "line.mg"), `print([[1, 2], [3, 4]] * ${number + 2})\n`);
  return Object.fromEntries(Object.entries(COMMANDS).map(([name, words]) => [name, millisecondsOf(words)]));
}

round(0); // compiles the runtime
const rounds = [];
do rounds.push(round(rounds.length + 1));
while (rounds.length < MOST_ROUNDS && performance.now() < MOST_SECONDS * 1000);

const median = (name) => rounds.map((times) => times[name]).sort((a, b) => a - b)[rounds.length >> 1];
const [node, clang, uncached, cached] = Object.keys(COMMANDS).map(median);
const row = (title, time, note = "") => console.log(`${title.padEnd(22)}${time.toFixed(0).padStart(5)} ms${note}`);
console.log(`medians of ${rounds.length} rounds`);
row("node -e 0", node);
row("clang, an empty main", clang);
row("mgc run, uncached", uncached, `  ${(uncached / (node + clang)).toFixed(2)} times their sum (target: 3.5)`);
row("mgc run, cached", cached, `  ${(cached / node).toFixed(2)} times node's (target: 2)`);
