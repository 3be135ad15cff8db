// Starts the bundle beside this file from its compiled bytecode. Another version of Node falls back on the source.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/bundle.js`;
const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(`${filename}.bytecode`),
});
script.runInThisContext()(require, module, __dirname);
