// Runs the `// RUN:` lines of every .mlir file under packages/*/test, as LLVM's lit would.
// `%s` is the file, `%S` its folder and `%t` a temporary path; a line that ends in `\` goes on in the next.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root, shell, tempFolder } from "./support/tools.ts";

function commandsOf(text) {
  const lines = [...text.matchAll(/^\s*\/\/ RUN:(.*)$/gm)].map(([, line]) => line.trim());
  return lines.join("\n").replaceAll("\\\n", " ").split("\n").filter(Boolean);
}

/** The report of the first command that fails, if one does. */
function firstFailure(file) {
  const env = { s: file, S: dirname(file), t: join(tempFolder(), "t") };
  for (const command of commandsOf(readFileSync(file, "utf8"))) {
    const { status, stderr } = shell(command.replace(/%([sSt])\b/g, '"$$$1"'), { env });
    if (status !== 0) return `${command}\nexited with ${status}\n${stderr}`;
  }
}

const packages = join(root, "packages");
const files = readdirSync(packages, { recursive: true })
  .filter((file) => /^[^/]+\/test\/.*\.mlir$/.test(file))
  .filter((file) => commandsOf(readFileSync(join(packages, file), "utf8")).length > 0);

test.for(files.sort())("%s", (file) => {
  const failure = firstFailure(join(packages, file));
  if (failure) expect.fail(failure);
});

test.for([
  ["// RUN: echo yes | \\\n// RUN: FileCheck %s\n// CHECK: yes", true],
  ["// RUN: echo no | FileCheck %s\n// CHECK: yes", false],
  ["// RUN: false | cat", false],
  ["// RUN: not false > %t\n// RUN: test -f %t", true],
  ["// RUN: not true", false],
  ["// RUN: not no-such-command", false],
])("the runner judges %j", ([text, passes]) => {
  expect(firstFailure(join(tempFolder({ "a b.mlir": text }), "a b.mlir")) === undefined).toBe(passes);
});
