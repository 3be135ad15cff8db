// The page of `mgc explore`, driven in Chromium as a user would.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { output, run, tempFolder } from "../../../e2e/support/tools.ts";
import { differenceOf } from "../page/views/difference.ts";

const HOSTILE = "</script><!--<script>document.title = 1</script> {{bundle}} $& <b>";
const SOURCE = `import "lib/twice.mg"
input x: tensor[2, 2] = "dätä.csv"
input gain: scalar = 1
let y = twice(x) * gain
let z = sqrt(y)
print "${HOSTILE}", sum(z)
`;
const MODULE = `func.func @main() {
  %0 = mg.constant dense<[1.0, 2.0]> : tensor<2xf64>
  %1 = mg.neg %0 : tensor<2xf64> -> tensor<2xf64>
  mg.print %1 : tensor<2xf64>
  return
}
`;

const cwd = tempFolder({
  "src/prog.mg": SOURCE,
  "src/lib/twice.mg": "def twice(a) = a + a\n",
  "dätä.csv": "2,8\n18,32\n",
  "neg.mlir": MODULE,
  "bad.mg": "print nothing\n",
});

let browser: Browser;
let page: Page;
const accidents = [];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: output("sh", ["-c", "command -v chromium"]).trim() });
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => /^(blob:|data:|file:.*\.html$)/.test(request.url()) || accidents.push(request.url()));
  page.on("pageerror", (error) => accidents.push(error));
  page.on("console", (message) => message.type() === "error" && accidents.push(message.text())); // a blocked request too
});
afterEach(() => expect(accidents.splice(0)).toEqual([]));
afterAll(() => browser?.close());

const compiled = () => page.waitForSelector("#status:not(.busy)");
const texts = (selector) => page.locator(selector).allTextContents();
const eventually = (selector) => expect.poll(async () => (await texts(selector)).join("\n"), { timeout: 60_000 });
const step = (name) => page.locator(`.step:has(.name:text-is("${name}"))`).first();
const sourceLine = (number) => page.locator("#source .cm-line").nth(number - 1);

async function open(name) {
  await page.goto(pathToFileURL(join(cwd, name)).href);
  await compiled();
}

async function replace(editor, text) {
  await page.locator(`#${editor} .cm-content`).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await compiled();
}

async function outputOfRun() {
  await page.keyboard.press("Control+Enter");
  await eventually("#output").toContain("Exit status");
  return page.textContent("#output");
}

describe("the page of a program", () => {
  beforeAll(async () => {
    output("mgc", ["explore", "src/prog.mg"], { cwd });
    for (const name of ["src", "dätä.csv"]) rmSync(join(cwd, name), { recursive: true });
    await open("prog.html");
  });

  test("keeps source as text, and runs it with its import, its data and arguments", async () => {
    expect((await texts("#source .cm-line")).join("\n")).toBe(SOURCE);
    expect(await outputOfRun()).toContain(`${HOSTILE} 20\nExit status 0`);
    await page.locator("#arguments").pressSequentially("gain=4");
    expect(await outputOfRun()).toContain(`${HOSTILE} 40\nExit status 0`);
    await page.fill("#arguments", "");
    expect(readFileSync(join(cwd, "prog.html"), "utf8").includes(cwd)).toBe(false);
    expect(await page.title()).toBe("src/prog.mg · Mountain Goat");
    expect(await page.textContent("details")).toMatch(/@codemirror\/view.*Permission is hereby granted/s);
  });

  test("steps through the passes that changed something, and shows their differences", async () => {
    expect(await step("mg-autodiff").count()).toBe(0);
    await step("mg-fuse").click();
    await page.keyboard.press("Alt+c");
    await eventually("#listing .added").toContain("@mg.kernel");
    await eventually("#listing .removed").toContain("mg.sqrt");
    await page.keyboard.press("ArrowDown");
    await eventually("#step-name").toBe("mg-plan-memory");
    await page.keyboard.press("Alt+i");
    await page.locator(".fold").first().click();
    await step("mg-autodiff").click();
    await eventually("#notice").toContain("changed nothing");
  });

  test("links a line to its ops at every stage, and back", async () => {
    await sourceLine(5).click();
    const lit = {
      mgfront: "mg.sqrt",
      "mg-generate-loops": "math.sqrt",
      "reconcile-unrealized-casts": "llvm.intr.sqrt",
      "mg-translate": "@llvm.sqrt",
      clang: "sqrt",
    };
    for (const [name, op] of Object.entries(lit)) {
      await step(name).click();
      await eventually("#listing .lit").toContain(op);
    }
    await step("mgfront").click();
    await page.locator("#listing .cm-line", { hasText: "mg.mul" }).hover();
    await eventually("#source .lit").toBe("let y = twice(x) * gain");
  });

  test("draws the dataflow, with fused ops inside one outline", async () => {
    await page.keyboard.press("Alt+g");
    const outline = await page.locator(".kernel rect").first().boundingBox();
    const isInside = async (label) => {
      const { y, height } = await page.locator(".node", { hasText: label }).first().boundingBox();
      return outline.y < y && y + height < outline.y + outline.height;
    };
    expect(await Promise.all(["input x", "add", "sqrt"].map(isInside))).toEqual([false, true, true]);
    await page.locator(".node", { hasText: "sqrt" }).hover();
    await eventually("#source .lit").toBe("let z = sqrt(y)");
    await sourceLine(5).click();
    await page.keyboard.press("Alt+n");
    await eventually("#listing .cm-focused .lit").toContain("mg.sqrt");
  });

  test("recompiles after an edit, says that the assembly is outdated, and marks errors in place", async () => {
    await replace("source", "print exp([0, 0])");
    await eventually("#listing").toContain("mg.exp");
    await step("clang").click();
    await eventually("#notice").toContain("Outdated");
    await replace("source", "let a = 1\nprint a + missing");
    await eventually("#source .cm-lintRange-error").toBe("missing");
    await eventually("#problems").toContain("src/prog.mg:2:11: error:");
  });

  test("follows the level and the list of passes, and runs the selected step", async () => {
    await replace("source", "print [1, 2] * 3");
    await page.selectOption("#level", "-O0");
    await eventually(".step").not.toContain("mg-generate-loops");
    await page.keyboard.press("Alt+p");
    await replace("stageTwo", "--convert-mg-to-affine --lower-afine");
    await eventually("#stageTwo .cm-lintRange-error").toBe("--lower-afine");
    await replace("stageTwo", "--convert-mg-to-affine --affine-loop-unroll");
    await step("affine-loop-unroll").click();
    await page.check("#at-step");
    expect(await outputOfRun()).toMatch(/^\[3, 6\]\nExit status 0 · interpreted after affine-loop-unroll/);
    await page.uncheck("#at-step");
  });

  test("stops a program that never ends", async () => {
    await replace("source", 'print "started"\nlet n = 0\nwhile n >= 0 { let n = n + 1 }\nprint n');
    await page.click("#run");
    await eventually("#output").toBe("started\n");
    await page.click("#run");
    await eventually("#output").toContain("Stopped");
  });
});

test("a .mlir file has a page too, even with no clang", async () => {
  const { status, stderr } = run("mgc", ["explore", "neg.mlir", "-O0", "--clang", "no-clang", "-o", "m.html"], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining("no assembly")]);
  await open("m.html");
  expect(await outputOfRun()).toContain("[-1, -2]\nExit status 0");
  await sourceLine(3).hover();
  await eventually("#listing .lit").toContain("mg.neg");
  await step("clang").click();
  await eventually("#notice").toContain("There is no assembly");
});

test("a difference shows swapped operands, and not renumbered ones", () => {
  const listing = (...rows) => ({ text: rows.join("\n"), origins: [], places: [], ops: 0 });
  const before = listing("%0 = a", "%1 = b", "%2 = add %0, %1", "%3 = sub %0, %2", "print %3");
  const after = listing("%0 = new", "%1 = a", "%2 = b", "%3 = add %1, %2", "%4 = sub %3, %1", "print %4");
  const changes = differenceOf(before, after).filter(({ kind }) => kind !== "same");
  expect(changes.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "added %0 = new",
    "removed %3 = sub %0, %2",
    "added %4 = sub %3, %1",
  ]);
});

test.for([
  [["bad.mg"], 1, "bad.mg:1:7: error:"],
  [["bad.mg", "--cpu", "z80"], 2, "unknown CPU 'z80'"],
  [["neg.mlir", "-o", "neg.mlir"], 2, "would replace the input"],
])("mgc explore %j writes nothing", ([args, status, message]) => {
  expect(run("mgc", ["explore", ...args], { cwd })).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect([existsSync(join(cwd, "bad.html")), readFileSync(join(cwd, "neg.mlir"), "utf8")]).toEqual([false, MODULE]);
});
