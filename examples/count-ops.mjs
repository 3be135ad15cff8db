// How many ops a program has after each pass of -O2.
//   node examples/count-ops.mjs examples/first.mg
import { readFileSync } from "node:fs";
import { parseSource, runPasses } from "mountain-goat/compiler";

function report(name, module) {
  let count = 0;
  module.walk(() => {
    count++;
  });
  console.log(String(count).padStart(6), name);
}

const [file = `${import.meta.dirname}/first.mg`] = process.argv.slice(2);
const module = parseSource(readFileSync(file, "utf8"), { file });
report("as written", module);
runPasses(module, "-O2", { instruments: [{ after: ({ pass }, root) => report(pass.name, root) }] });
