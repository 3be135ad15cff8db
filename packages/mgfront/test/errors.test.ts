import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnosticsOf, errorLines, errorsOf } from "./support.ts";

const PRELUDE = "let a = [[1, 2, 3], [4, 5, 6]]\ndef f(x: tensor[3x2]) = x\n";

test("an error shows the user's names, their shapes, where they came from, and a way out", () => {
  expect(
    errorsOf("let x = [[1, 2, 3], [4, 5, 6]]\ndef f(w: tensor[3x2]) = w\nlet w = f(transpose(x))\nprint relu(x * w)"),
  ).toMatchInlineSnapshot(`
    "p.mg:4:14: error: cannot multiply 'x' (2x3) and 'w' (3x2): sizes differ in dimension 0 (2 vs 3)
    print relu(x * w)
               ~~^~~
    p.mg:1:5: note: 'x' is 2x3 from here
    let x = [[1, 2, 3], [4, 5, 6]]
        ^
    p.mg:3:5: note: 'w' is 3x2 from here
    let w = f(transpose(x))
        ^
    hint: '*' is elementwise; did you mean '@'?
    "
  `);
});

// The statement, the part of it that is underlined, and what is said.
const MISTAKES = {
  syntax: [
    ["b = a", "b", "hint: bind a name with 'let b = ...'"],
    ["a += 1", "a", "write 'let a = a + ...'"],
    ["pirnt a", "pirnt", "did you mean 'print'?"],
    ["f(a)", "f", "show a value with 'print'"],
    ["let 2 = a", "2", "expected a name after 'let'"],
    ["let b a", "a", "expected '=' after 'b'"],
    ["print a.T", ".", "write 'transpose(a)'"],
    ["print np.exp(a)", ".", "write 'exp(...)'"],
    ["print 2a", "a", "write '2 * a'"],
    ["print a;", ";", "needs no ';'"],
    ["print a // half", "/", "a comment starts with '#'"],
    ["print a \u2212 1", "\u2212", "(U+2212)\n", "type '-' in its place"],
    ["print\u00A0a", "\u00A0", "the invisible character U+00A0"],
    ["let größe = 1", "ö", "names are ASCII"],
    ["print [[1 2]]", "2", "put a ',' between numbers"],
    ["print [[1, 2; 3, 4]]", ";", "each row has its own brackets"],
    ["print [[1] [2]]", "2", "put a ',' between rows"],
    ["print 1..2", "..", "but found '..'"],
    ["print exp(a]", "]", "note: to match this '('"],
    ["print exp(a))", ")", "closes nothing"],
    ["print exp((a)", "(", "never closed"],
    ["print row_sum(a, axis=1)", "=", "by position"],
    ["def g(x: matrix) = x", "matrix", "expected a type"],
    ["def g(x: tensor[2xn]) = x", "2xn", "is not a shape"],
    ["def g(x: tensor[2x2]): x", ":", "with no ':'"],
  ],
  names: [
    ["print A", "A", "did you mean 'a'?"],
    ["print tranpsose(a)", "tranpsose", "did you mean 'transpose'?"],
    ["print relu", "relu", "call it as 'relu(...)'"],
    ["print a(1)", "a", "it is a variable"],
    ["print b\nlet b = 1", "b", "4:5: note: it is not bound until here"],
    ["print g(a)\ndef g(x: tensor[2x3]) = x", "g", "4:5: note: it is not defined until here"],
    ["def g(x: tensor[?x?]) = g(x)", "g", "cannot call itself"],
    ["def g(x: tensor[?x?]) = x + a", "a", "pass 'a' in as a parameter"],
    ["def g(x: tensor[1x1], x: tensor[1x1]) = x", "x", "two parameters are called 'x'"],
  ],
  shapes: [
    ["print a + transpose(a)", "a + transpose(a)", "in dimension 0 (2 vs 3)", "hint: 'a' would fit"],
    ["print ge(a, [[1, 2]])", "ge(a, [[1, 2]])", "cannot compare 'a' (2x3) and '[[1, 2]]' (1x2)"],
    ["print 1 + a @ a", "a @ a", "(3 vs 2)", "'transpose(a)' would fit"],
    ["print a @ 2", "a @ 2", "scale with '*'"],
    ["print reshape(a, 6) @ a", "reshape(a, 6) @ a", "(a vector of 6)"],
    ["print f(a)", "a", "'f' takes 3x2 for 'x', but got 'a' (2x3)", "2:7: note: the parameter"],
    ["print f(2)", "2", "a number is not a matrix"],
    ["print f(a, a)", "f(a, a)", "takes 1 argument, but got 2"],
    ["print reshape(a)", "reshape(a)", "at least 2 arguments", "call it as 'reshape(a, size, ...)'"],
    ["print reshape(a, 4, 2)", "reshape(a, 4, 2)", "it has 6 elements, not 8"],
    ["print reshape(a, 1.5, 4)", "1.5", "a size must be a whole number"],
    ["print reshape(a, -2, 3)", "-2", "0 or more"],
    ["print reshape(a, a)", "a", "a size must be a number"],
    ["print reshape(a, (3, 2))", "(3, 2)", "is a list of 2"],
    ["print permute(a, 0, 2)", "2", "'a' (2x3) has no axis 2"],
    ["print permute(a, 1, 1)", "1", "named twice"],
    ["print permute(a, 1)", "permute(a, 1)", "needs all 2 axes"],
    ["print contract(a, (0, 1), a, (0))", "(0, 1), a, (0)", "cannot pair 2 axes of 'a' with 1"],
    ["print contract(a, (0), a, (1))", "contract(a, (0), a, (1))", "(2 vs 3)"],
    ["print col_sum(reshape(a, 6))", "reshape(a, 6)", "needs rank 2 or more"],
    ["print [[1, 2], [3]]", "[3]", "a row of 1 entry"],
    ["print [[1], 2]", "2", "a single number"],
    ["print [[]]", "[]", "at least one number"],
    ["print [[a]]", "a", "an entry must be a number"],
    ["print ()", "()", "is a list of 0"],
    ["print zeros((2, 3))", "(2, 3)", "sizes are separate arguments"],
    ["print max(a, 0.5)", "0.5", "write 'maximum(a, 0.5)'"],
    ["print min(a, a)", "a", "write 'minimum(a, a)'"],
    ["print a + [1, 2]", "a + [1, 2]", "write 'reshape([1, 2], -1, 1)'"],
    ["print concat(a, transpose(a), 0)", "concat(a, transpose(a), 0)", "in dimension 1 (3 vs 2)"],
    ["let b: tensor[n, n] = a", "a", "'tensor[n, n]' (n is 2)"],
    ["let b, c = a", "a", "has 2 names, but 'a' gives 1 value"],
  ],
  indices: [
    ["print a[2]", "2", "outside axis 0 of 'a' (2x3)", "indices start at 0"],
    ["print a[:, 1:4]", "4", "never clamped"],
    ["print a[2:1]", "2:1", "ends before it starts"],
    ["print a[0, 0, 0]", "[0, 0, 0]", "has 2 axes, but got 3 indices"],
    ["print a[[0, 1]]", "[0, 1]", "write 'take(a, [0, 1])'"],
    ["let a[0] = [1, 2]", "[1, 2]", "in the place of 'a[0]' (a vector of 3)"],
  ],
  blocks: [
    ["for i in 0..2 { let a = transpose(a) }", "transpose(a)", "'a' must stay 2x3", "1:5: note"],
    ["for i in 0..2 { let i = 1 }", "i", "counts a loop's trips"],
    ["if a > 0 { print 1 }", "a > 0", "exactly one element", "'min(a > 0)'"],
    ["while 0 { input n: scalar }", "input", "only at the top level"],
    ["def g(x) { print x }", "}", "must end with 'return'"],
    ['input a: scalar = "a.csv"', '"a.csv"', "the default of a scalar is a number"],
  ],
  "the prelude": [
    [
      "print cross_entropy(a, a)",
      "cross_entropy(a, a)",
      "cannot take 'a' (2x3) and 'a' (2x3)\n",
      "less their last axis",
    ],
    ["print one_hot(a, 2.5)", "one_hot(a, 2.5)", "must be a whole number"],
    ["print solve(a, a)", "a", "takes 'tensor[n, n]' (n is 2)"],
    ["print _root(a)", "_root", "unknown function"],
    ["print arange(3)", "arange", "write 'range(n)'"],
  ],
};

describe.for(Object.entries(MISTAKES))("a mistake in %s", ([, cases]) => {
  test.for(cases)("%j", ([statement, underlined, ...said]) => {
    expect(errorLines(PRELUDE + statement)).toEqual([3]);
    const errors = errorsOf(PRELUDE + statement);
    const [, line, marks] = errors.split("\n");
    expect(line.slice(marks.search(/\S/), marks.length)).toBe(underlined);
    for (const words of said) expect(errors).toContain(words);
  });
});

test("an error in a generic function shows the calls that led there", () => {
  const program = "def f(w, x) = x @ w\ndef g(v) = f(v, ones(4, 2))\nlet u = zeros(3, 1)\nprint g(u)";
  expect(errorsOf(program).match(/^p\.mg.*/gm)).toEqual([
    "p.mg:1:17: error: cannot multiply 'x' (4x2) by 'w' (3x1): the left's columns and the right's rows differ (2 vs 3)",
    "p.mg:2:12: note: in this call of 'f', where 'w' is 3x1, 'x' is 4x2",
    "p.mg:4:7: note: in this call of 'g', where 'v' is 3x1",
    "p.mg:3:5: note: 'u' is 3x1 from here",
  ]);
});

describe("grad", () => {
  const START = "let w = 2\nlet y = 1\n";

  test.for([
    ["print grad(y, w)", "is not computed from"],
    ["if w > 0 { let y = 3 }\nprint grad(y, w)", "is not computed from"],
    ["while y < 9 { let y = y * w }\nprint grad(y, w)", "through a 'while'"],
    ["def f(x) {\nwhile x < 9 { let x = x * 2 }\nreturn x }\nprint grad(f(w), w)", "through a 'while'"],
    ["for i in 0..3 {\nlet y = y * w\nprint grad(y, w) }", "an earlier trip"],
    ["extern def f(x: scalar) -> scalar\nprint grad(f(w), w)", "an 'extern' function"],
  ])("refuses %j", ([program, reason]) => {
    expect(diagnosticsOf(START + program)).toMatchObject([{ message: expect.stringContaining(reason) }]);
  });

  test.for([
    "print grad(floor(w), w)",
    "while y < 9 { let y = y * w }\nprint grad(stop_grad(y) * w, w)",
    "for i in 0..3 { let w = w - grad(w * w, w) }",
    "def f(x) = x * w\nprint grad(f(3), w)",
  ])("takes %j", (program) => expect(errorsOf(START + program)).toBe(""));
});

describe("one run", () => {
  test("finds errors of every kind, in order, and two in one statement", () => {
    expect(errorLines("print b + c\nlet = 1\nprint [[1]] @ 2\nprint 1 1\nprint 2")).toEqual([1, 1, 2, 3, 4]);
  });

  test.for([
    "let b = nope\nprint b @ b + b",
    "let b = [[1, 2] [3]]\nprint b",
    "let b = [[1, 2],\n  [3, 4]\nprint b",
    "let b = [[1]] +\n  [[2]]\nprint b",
    "b = [[1],\n  [2]]\nprint b",
    "def g(x y) = x\nprint g(1, 2)",
    "def g(x: tensor[1x1]) = y\nprint g([[1]]) @ 2",
  ])("reports nothing that follows from another error: %j", (program) => {
    expect(errorLines(program)).toEqual([1]);
  });

  test("checks the calls of a function whose body is wrong", () => {
    expect(errorLines("def g(x: tensor[1x1]) = y\nprint g([[1, 2]])")).toEqual([1, 2]);
  });

  test.for(["print nope\n", "print +\n", "print nope\nprint +\n"])("stops after 20 errors: %j", (lines) => {
    const text = lines.repeat(5000);
    expect(errorLines(text)).toEqual([...Array.from({ length: 20 }, (_, i) => i + 1), undefined]);
    expect(errorsOf(text)).toMatch(/note: stopped after 20 errors\n$/);
  });
});

test.for([
  ["UTF-16", Buffer.from("\uFEFFprint 1\nprint 2\n", "utf16le"), "UTF-16"],
  ["a binary file", Buffer.from("\x7fELF\n?\n?\x02\x01\0\0\n", "latin1"), "binary"],
  ["Latin-1", Buffer.from("let é = 1\nprint é\n", "latin1"), "another encoding"],
  ["bare carriage returns", Buffer.from("# title\rprint 1\rprint 2\r"), "LF or CRLF"],
])("%s gets one error that names the cause", ([, bytes, cause]) => {
  const text = new TextDecoder().decode(bytes);
  expect(diagnosticsOf(text)).toHaveLength(1);
  expect(errorsOf(text)).toContain(cause);
});

test.for([
  ["print take([1, 2, 3], [0, 5])", "index 5 is outside axis 0"],
  ["print take([1, 2, 3], [[0], [0.5]])", "an index must be a whole number"],
  ["def f(a: tensor[n], n) = n", "both a parameter and a dimension"],
  ["def f(n: tensor[2], a: tensor[n]) = n", "both a parameter and a dimension"],
])("%s is refused", ([program, message]) => {
  expect(errorsOf(program)).toContain(message);
});

test.for([
  "print take([1, 2, 3], [-3, 2])",
  "def f(n, a: tensor[n]) = n\nprint f(2, [1, 2])",
  "let i = 1\nprint grad([1, 2][i], i), grad(sum([1, 2][i:]), i)",
])("%j is accepted", (program) => {
  expect(errorsOf(program)).toBe("");
});

test("a long line is clipped around the caret", () => {
  const errors = errorsOf(`print ${"[[1, 2]] + ".repeat(500)}[[1, 2, 3]]${" + 1".repeat(500)}`);
  const [message, line, marks] = errors.split("\n");
  expect(Math.max(message.length, line.length, marks.length)).toBeLessThan(200);
  expect(line.slice(marks.indexOf("^"), marks.length)).toBe("+ [[1, 2, 3]]");
});

test("damaged text gives IR that verifies, or errors with places in the source", () => {
  const program = `${PRELUDE}def g(p: tensor[?x1], q: tensor[?x?]) = contract(p * q, (0), -q, (0))
    print g(row_max(a), a) @ permute(reshape(ge(a, 2), 2, 3), 1, 0) + f(transpose(a)) / 2`;
  const words = program.match(/\w+|[^\w ]/g);
  const edit = fc.tuple(fc.nat(words.length - 1), fc.constantFrom("", "#", "0", "1e99", ".", "é", ...words));
  expect(diagnosticsOf(words.join(" "))).toEqual([]);
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const damaged = edits.reduce((list, [place, word]) => list.with(place, word), words).join(" ");
    // The verifier's errors have no range.
    for (const { length, location } of diagnosticsOf(damaged)) expect(length === undefined).toBe(!location);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
