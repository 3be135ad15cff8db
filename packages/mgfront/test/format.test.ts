import { readFileSync } from "node:fs";
import { DiagnosticError, printOp } from "@mountain-goat/ir-core";
import { expect, test } from "vitest";
import { format, SYNTAX_VIEWS } from "../src/index.ts";
import { compileFile, programsIn } from "./support.ts";

const formatted = (text) => format(text, "p.mg");

test.for([
  ["let  a=1+-2*b**-c", "let a = 1 + -2 * b ** -c"],
  ["print(a)-(b),-[ 1,+2, ],f ( x ) [ 0 ]", "print (a) - (b), -[1, +2,], f(x)[0]"],
  ["print print-and and(or)or and(1)", "print print - and and (or) or and(1)"],
  ["let a [i , : ]=b[ :-1, j+1 : ]", "let a[i, :] = b[:-1, j + 1:]"],
  ["def f(a :tensor[ 2 x ? x3 ],b:tensor[n,?])=a", "def f(a: tensor[2x?x3], b: tensor[n, ?]) = a"],
  ["extern def f (a:scalar)->tensor[?]", "extern def f(a: scalar) -> tensor[?]"],
  ["input r:scalar=-1", "input r: scalar = -1"],
  ["for i in-1 .. (n){print i}", "for i in -1..(n) { print i }"],
  ["for i in 1. .. 3 { }", "for i in 1. ..3 {}"],
  ['if(a){print"x  # y"}else if-b{}else{print-1}', 'if (a) { print "x  # y" } else if -b {} else { print -1 }'],
  ["\uFEFF\r\n\r\nprint 1 \t\r\n\r\n\r\n\tprint 2\r\n\r\n", "print 1\n\nprint 2"],
  ["while a { print 1\nif b {print 2} }", "while a {\n  print 1\n  if b { print 2 }\n}"],
  ["if a { # why\n\n# what\nprint 1\n\n   # last\n\n}", "if a {  # why\n  # what\n  print 1\n\n  # last\n}"],
  ["let m = [[1, 2],#one\n[3]]#two", "let m = [[1, 2],  #one\n         [3]]     #two"],
  ["if a {\nprint f(g(\n1,\n-2\n-3\n))\n}", "if a {\n  print f(g(\n    1,\n    -2\n    - 3\n  ))\n}"],
  ["def f(a,\nb) {\nreturn a }", "def f(a,\n      b) {\n  return a\n}"],
])("%j", ([text, expected]) => {
  expect(formatted(text)).toBe(`${expected}\n`);
  expect(formatted(expected)).toBe(`${expected}\n`);
});

test("an empty program stays empty", () => expect(formatted("\n \n")).toBe(""));

test.for([
  ["print (1", "never closed"],
  ["print 1 # caf\uFFFD", "formatting would lose it"],
])("%j is refused", ([text, message]) => expect(() => formatted(text)).toThrow(message));

test("the examples and the prelude are formatted", () => {
  const paths = programsIn("examples", "packages/mgfront/prelude");
  expect(paths.length).toBeGreaterThan(10);
  for (const path of paths) expect(formatted(readFileSync(path, "utf8")), path).toBe(readFileSync(path, "utf8"));
});

/** What `work` gives, or else the number of errors that it finds. */
function outcomeOf(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostics.length;
    throw error;
  }
}

test("formatting any case or example a second time changes nothing, and the first leaves its IR as it was", () => {
  let compiled = 0;
  for (const file of programsIn("e2e/conformance", "examples")) {
    const text = readFileSync(file, "utf8");
    const meaningOf = (source) => outcomeOf(() => printOp(compileFile(file, source).module));
    const [once, meaning] = [outcomeOf(() => formatted(text)), meaningOf(text)];
    if (typeof meaning === "string") compiled++;
    else if (typeof once === "number") continue;
    expect(formatted(once), file).toBe(once);
    expect(meaningOf(once), file).toBe(meaning);
  }
  expect(compiled).toBeGreaterThan(100);
});

test("tokens and the tree are shown with their places", () => {
  expect(SYNTAX_VIEWS.get("tokens")("a $ # c\n", "p.mg")).toBe(
    '1:1\tname\t"a"\n1:3\tstray\t"$"\n1:5\tcomment\t"# c"\n1:8\tnewline\t"\\n"\n',
  );
  expect(SYNTAX_VIEWS.get("ast")("print a + f(2)", "p.mg")).toBe(`print @1:1
  items[0]: chain @1:7
    first: variable a @1:7
    links[0]:
      operator: + @1:9
      operand: call @1:11
        callee: f @1:11
        args[0]: number 2 @1:13
`);
});
