// Drives `mgc lsp` as an editor does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { createProtocolConnection } from "vscode-languageserver/node";
import { environment, tempFolder } from "./support/tools.ts";

const folder = tempFolder({
  "a lib/shapes.mg": "let width = 3\n# Twice as much.\ndef double(a) = a * 2\ndef square(a) = a @ a\n",
  "outer.mg": 'import "inner.mg"\n',
  "inner.mg": "def broken(a: tensor[2x3]) = a @ a\n",
});
const uriOf = (name) => pathToFileURL(join(folder, name)).href;

const server = spawn("mgc", ["lsp", "--stdio"], { env: environment, stdio: ["pipe", "pipe", "inherit"] });
afterAll(() => server.kill());
const editor = createProtocolConnection(server.stdout, server.stdin);
const listeners = new Map();
editor.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => listeners.get(uri)?.(diagnostics));
editor.listen();
await editor.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
await editor.sendNotification("initialized", {});

/** Sends a notification, and gives the diagnostics of `uri` that follow it. */
function diagnosticsAfter(method, parameters, uri = parameters.textDocument.uri) {
  const published = new Promise((resolve) => listeners.set(uri, resolve));
  editor.sendNotification(method, parameters);
  return published;
}

const placeOf = ({ start, end }) => `${start.line}:${start.character}-${end.line}:${end.character}`;
const brief = (diagnostics) => diagnostics.map(({ range, message }) => `${placeOf(range)} ${message}`);
let count = 0;

/** `hover` and `definition` take the text around the pointer, which is a `|`. */
async function open(text, uri = uriOf(`program-${count++}.mg`)) {
  const textDocument = { uri, languageId: "mg", version: 1, text };
  const diagnostics = await diagnosticsAfter("textDocument/didOpen", { textDocument });
  const ask = (method, around) => {
    const start = text.indexOf(around.replace("|", ""));
    expect(start).not.toBe(-1);
    const lines = text.slice(0, start + around.indexOf("|")).split("\n");
    const position = { line: lines.length - 1, character: lines.at(-1).length };
    return editor.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position });
  };
  return {
    uri,
    diagnostics,
    hover: async (around) => (await ask("hover", around))?.contents.value,
    definition: (around) => ask("definition", around),
    format: () => editor.sendRequest("textDocument/formatting", { textDocument: { uri }, options: {} }),
    close: () => diagnosticsAfter("textDocument/didClose", { textDocument: { uri } }),
  };
}

test("diagnostics follow the typing, in UTF-16 columns, over CRLF", async () => {
  const { uri, diagnostics, close } = await open('let width = 1\r\nprint "🐐é", widht\r\n');
  expect(brief(diagnostics)).toEqual(["1:13-1:18 unknown name 'widht'\nhint: did you mean 'width'?"]);
  const contentChanges = [{ range: diagnostics[0].range, text: "2" }];
  const later = await diagnosticsAfter("textDocument/didChange", { textDocument: { uri, version: 2 }, contentChanges });
  expect(later).toMatchObject([{ severity: 2, message: expect.stringContaining("'width' is never used") }]);
  expect(await close()).toEqual([]);
});

test("an error covers its expression, and its notes are related information", async () => {
  const [error] = (await open("let a = ones(2, 3)\nprint (a\n  @ a)\n", "untitled:Untitled-1")).diagnostics;
  expect([error.severity, placeOf(error.range)]).toEqual([1, "1:7-2:5"]);
  expect(error.relatedInformation).toMatchObject([
    { message: "'a' is 2x3 from here", location: { uri: "untitled:Untitled-1", range: { start: { character: 4 } } } },
  ]);
});

test.for(["\0\0", "print 1\rprint 2", "print (", "def f( {", `print ${"(".repeat(300)}`])(
  "text that is far from a program gets an error: %#",
  async (text) => expect((await open(text)).diagnostics[0]).toMatchObject({ severity: 1 }),
);

test("shapes are shown, whatever errors the file has", async () => {
  const { hover, diagnostics } = await open(`input x: tensor[n, 4]
let k = 2 * 3
let oops = x +
def scale(a, by) = a * by
def uncalled(m: tensor[r, 5]) = transpose(m)
extern def blur(a: tensor[2x2]) -> scalar
let w = scale(ones(4, k), 2)
print scale(x, n), x @ w @ ones(k), missing, eigh(eye(2))
if n > 1 { let v = ones(2) } else { let v = ones(3) }
print v # done
`);
  expect(diagnostics).toHaveLength(3);
  for (const [around, shown] of [
    ["input |x", "x: tensor[?x4]"],
    ["[|n, 4]", "n: scalar"],
    ["let |k", "k: scalar = 6"],
    ["x |@ w", "x @ w: tensor[?x6]"],
    ["w |@ ones", "x @ w @ ones(k): tensor[?]"],
    ["|ones(4", "ones(size, ...)  # built in\nones(4, k): tensor[4x6]"],
    ["|scale(x", "def scale(a, by)\nscale(x, n): tensor[?x4]"],
    [
      "def |scale",
      "def scale(a, by)\nscale(a: tensor[4x6], by: scalar = 2) -> tensor[4x6]\nscale(a: tensor[?x4], by: scalar) -> tensor[?x4]",
    ],
    [
      "= |a * by",
      "a: tensor[4x6]  # in scale(a: tensor[4x6], by: scalar = 2)\na: tensor[?x4]  # in scale(a: tensor[?x4], by: scalar)",
    ],
    ["transpose|(m)", "transpose(m): tensor[5x?]"],
    ["def |blur", "extern def blur(a: tensor[2x2]) -> scalar"],
    ["eigh|(eye", "eigh(eye(2)): tensor[2], tensor[2x2]"],
    ["let |v = ones(2)", "v: tensor[2]"],
    ["print |v", "v: tensor[?]"],
    ["|missing", undefined],
    ["# |done", undefined],
  ])
    expect.soft(await hover(around), around).toBe(shown);
});

test("a name leads to its declaration", async () => {
  const { uri, definition } = await open(`import "a lib/shapes.mg"
let a = 1
let a = a + width
def f(a: tensor[n, 2], b: tensor[n]) = size(a) + n
def unused(p) = p * a
for i in 0..3 { print double(i), f(eye(2), ones(2)), softmax([a]) }
`);
  const library = uriOf("a lib/shapes.mg");
  for (const [around, file, place] of [
    ["= |a + width", uri, "1:4-1:5"],
    ["= a| + width", uri, "1:4-1:5"],
    ["size(|a)", uri, "3:6-3:7"],
    ["+ |n", uri, "3:16-3:17"],
    ["tensor[|n])", uri, "3:16-3:17"],
    ["= |p *", uri, "4:11-4:12"],
    ["p * |a", uri, "2:4-2:5"],
    ["double(|i)", uri, "5:4-5:5"],
    ["|f(eye", uri, "3:4-3:5"],
    ["|width", library, "0:4-0:9"],
    ["|double", library, "2:4-2:10"],
    ["lib/|shapes", library, "0:0-0:0"],
  ]) {
    const found = await definition(around);
    expect.soft([found?.uri, found && placeOf(found.range)], around).toEqual([file, place]);
  }
  expect(await definition("|eye")).toBeNull();
  const prelude = await definition("|softmax");
  expect(readFileSync(new URL(prelude.uri), "utf8").split("\n")[prelude.range.start.line]).toMatch(/^def softmax\(/);
});

test("an error in an imported file is shown at the call or the import", async () => {
  const { diagnostics, close } = await open('import "a lib/shapes.mg"\nimport "outer.mg"\nprint square(ones(2, 3))\n');
  expect(
    diagnostics.map(({ range, relatedInformation }) => [placeOf(range), relatedInformation[0].location.uri]),
  ).toEqual([
    ["2:6-2:24", uriOf("a lib/shapes.mg")],
    ["1:7-1:17", uriOf("inner.mg")],
  ]);
  await close();
});

test("an import is read from the editor while it is open there, and otherwise from the disk", async () => {
  const main = await open('import "late.mg"\nprint depth\n');
  expect(main.diagnostics[0].message).toContain("cannot import");
  const textDocument = { uri: uriOf("late.mg"), languageId: "mg", version: 1, text: "let depth = 1\n" };
  expect(await diagnosticsAfter("textDocument/didOpen", { textDocument }, main.uri)).toEqual([]);
  writeFileSync(join(folder, "late.mg"), "# Saved.\nlet depth = 2\n");
  await diagnosticsAfter(
    "workspace/didChangeWatchedFiles",
    { changes: [{ uri: textDocument.uri, type: 1 }] },
    main.uri,
  );
  expect(await main.hover("|depth")).toBe("depth: scalar = 1");
  expect(await diagnosticsAfter("textDocument/didClose", { textDocument }, main.uri)).toEqual([]);
  expect(await main.hover("|depth")).toBe("depth: scalar = 2");
});

test("formatting replaces the text, unless it has a syntax error", async () => {
  const [edit] = await (await open("print   1+2 # 🐐\n\n\n")).format();
  expect([placeOf(edit.range), edit.newText]).toEqual(["0:0-3:0", expect.stringMatching(/^print 1 \+ 2 +# 🐐\n$/)]);
  expect(await (await open("print 1 +\n")).format()).toBeNull();
});

test("it ends when it is told to", async () => {
  await editor.sendRequest("shutdown");
  editor.sendNotification("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
});
