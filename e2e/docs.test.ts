// Runs the examples in README.md and docs/, each page's in a folder that holds `examples/` and a `prog.mg`.
//   ```mg    is run as `mgc run prog.mg`
//   ```sh    is run by bash, after the page's earlier ones, unless it installs something or needs a checkout
//   ```LANGUAGE FILE  is saved as that file, for the blocks after it
//   ```text  right after either is what it writes, errors included; a line of `...` stands for any lines
// A block with no `text` after it must succeed.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root, runAsync, tempFolder } from "./support/tools.ts";

const BLOCK = /^```(\w*)(?: (\S+))?\n(.*?)^```$(?:\s*^```text\n(.*?)^```$)?/gms;
const SETS_UP = /^\s*(npm|npx|git|sudo|pip) /m;

function examplesIn(page) {
  const blocks = [...page.matchAll(BLOCK)].map(({ 1: language, 2: file, 3: code, 4: shown, index }) => {
    return { language, file, code, shown, line: page.slice(0, index).split("\n").length };
  });
  return blocks.filter(
    ({ language, file, code }) => file || language === "mg" || (language === "sh" && !SETS_UP.test(code)),
  );
}

function pattern(shown) {
  const literally = (text) => text.replace(/[^\w\s]/g, "\\$&");
  return new RegExp(
    `^${shown
      .split(/^\.\.\.\n/m)
      .map(literally)
      .join("(?:.*\\n)*")}$`,
  );
}

/** What is wrong with the example, if anything. */
async function fault({ language, file, code, shown }, pageFolder) {
  if (file) return writeFileSync(join(pageFolder, file), code);
  const [script, cwd] =
    language === "mg" ? ["exec mgc run prog.mg", tempFolder({ "prog.mg": code })] : [code, pageFolder];
  const { status, stdout } = await runAsync("bash", ["-e", "-o", "pipefail", "-c", `exec 2>&1\n${script}`], { cwd });
  const isRight = shown === undefined ? status === 0 : pattern(shown).test(stdout);
  return isRight ? undefined : `it exited with ${status}, and wrote:\n${stdout}`;
}

const pages = ["README.md", ...readdirSync(join(root, "docs")).map((file) => `docs/${file}`)]
  .filter((name) => name.endsWith(".md") && existsSync(join(root, name)))
  .map((name) => [name, examplesIn(readFileSync(join(root, name), "utf8"))])
  .filter(([, examples]) => examples.length > 0);

describe.concurrent.for(pages)("%s", ([, examples]) => {
  const folder = tempFolder({ "prog.mg": readFileSync(join(root, "examples/first.mg")) });
  cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/mountain-goat"));

  test.sequential.for(examples)("the $language example on line $line", async (example) => {
    expect(await fault(example, folder)).toBeUndefined();
  });
});

test.for([
  ["true", undefined, true],
  ["false\ntrue", undefined, false],
  ["echo a.b; echo c >&2", "a.b\nc\n", true],
  ["echo a-b", "a.b\n", false],
  ["seq 5", "1\n...\n5\n", true],
  ["seq 5", "1\n2\n", false],
])("the runner judges %j beside %j", async ([code, shown, passes]) => {
  const fenced = (language, text) => `\`\`\`${language}\n${text}\`\`\`\n\n`;
  const [example] = examplesIn(fenced("sh", `${code}\n`) + (shown ? fenced("text", shown) : ""));
  expect((await fault(example, tempFolder())) === undefined).toBe(passes);
});
