// docs/reference/ is made from the declarations. `npm run docs` brings it up to date.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { dialectPage, passesPage } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { PASS_GROUPS } from "@mountain-goat/mg-opt";
import { expect, test } from "vitest";
import { root } from "./support/tools.ts";

const folder = join(root, "docs/reference");
const dialects = [...standardRegistry().dialects.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
const contents = dialects.map(({ name, summary }) => `- [${name}](${name}.md): ${summary}\n`).join("");
const pages = {
  "README.md": `# Reference\n\n\`npm run docs\` makes these pages from the declarations.\n\n- [Passes](passes.md)\n${contents}`,
  "passes.md": passesPage(PASS_GROUPS),
  ...Object.fromEntries(dialects.map((dialect) => [`${dialect.name}.md`, dialectPage(dialect)])),
};

test.for(Object.keys(pages))("%s is current", (name) => expect(pages[name]).toMatchFileSnapshot(join(folder, name)));

test("no page outlives its dialect", () => {
  expect((existsSync(folder) ? readdirSync(folder) : []).filter((name) => !pages[name])).toEqual([]);
});
