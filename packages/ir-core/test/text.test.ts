import fc from "fast-check";
import { expect, test } from "vitest";
import { output, testAll } from "../../../e2e/support/tools.ts";
import { DEEPEST_NESTING, printOp } from "../src/index.ts";
import { builtinSample, diagnose, foreignSample, read, samples } from "./support.ts";

const seed = 19;
const scale = testAll ? 20 : 1;

function expectToPrintAsMlir(attributes, { localScope = false } = {}) {
  const text = attributes.map((attribute) => `module attributes {test.value = ${attribute}} {}`).join("\n");
  const flags = localScope ? ["--mlir-print-local-scope"] : [];
  const ending = localScope ? "" : "\n";
  expect(printOp(read(text), { localScope }) + ending).toBe(output("mlir-opt-19", flags, { stdin: text }));
}

test.for([
  ["f64", 64],
  ["f32", 32],
  ["f16", 16],
  ["bf16", 16],
  ["tf32", 19],
  ["f8E5M2", 8],
  ["f8E4M3", 8],
  ["f8E4M3FN", 8],
  ["f8E5M2FNUZ", 8],
  ["f8E4M3FNUZ", 8],
  ["f8E4M3B11FNUZ", 8],
  ["f128", 128],
])("%s bits and decimals print as MLIR prints them", ([type, width]) => {
  const bits = fc.bigInt(0n, 2n ** BigInt(width) - 1n).map((value) => `0x${value.toString(16)}`);
  const decimals = fc.tuple(fc.integer({ min: -9999, max: 9999 }), fc.nat(9999), fc.integer({ min: -12, max: 12 }));
  const literals = fc.oneof(
    bits,
    decimals.map(([whole, fraction, power]) => `${whole}.${fraction}e${power}`),
  );
  expectToPrintAsMlir(
    fc
      .sample(literals, { seed, numRuns: (width === 128 ? 200 : 1500) * scale })
      .map((literal) => `${literal} : ${type}`),
  );
});

test("affine expressions are simplified as far as MLIR's reader simplifies them", () => {
  const { expr } = fc.letrec((tie) => ({
    expr: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("d0", "d1", "s0", "0", "1", "6", "-3"),
      fc.tuple(tie("expr"), fc.constantFrom("+", "-"), tie("expr")).map((parts) => `(${parts.join(" ")})`),
      fc
        .tuple(tie("expr"), fc.constantFrom("*", "floordiv", "ceildiv", "mod"), fc.constantFrom(1, 2, 3, 4, 6, "s0"))
        .map((parts) => `(${parts.join(" ")})`),
    ),
  }));
  const maps = fc.sample(expr, { seed, numRuns: 1000 * scale }).map((text) => `affine_map<(d0, d1)[s0] -> (${text})>`);
  expectToPrintAsMlir(maps, { localScope: true });
  // Later ones include maps that differ but print alike. MLIR gives each an alias, and we give them one.
  expectToPrintAsMlir(maps.slice(0, 1000));
});

test("attributes and types print as MLIR prints them", () => {
  expectToPrintAsMlir([
    String.raw`"tab\t quote\" slash\\ é \00"`,
    '{b = 1 : i8, a, "c d" = [1 : i32, 2.5, 0x7FF0000000000000 : f64, true]}',
    "[18446744073709551615 : ui64, -128 : si8, 255 : i8, 340282366920938463463374607431768211455 : i128]",
    "array<f32: 1.0, 0.1>",
    "dense<[[true, false], [true, true]]> : tensor<2x2xi1>",
    "dense<> : tensor<0x4xf32>",
    `dense<[${Array.from({ length: 101 }, (_, i) => i)}]> : tensor<101xi16>`,
    'dense<"0x0000803F00000040"> : vector<2xf32>',
    "memref<0x?xvector<2x[4]xf16>, strided<[?, -1], offset: 3>, 2>",
    "memref<4xf32, affine_map<(i) -> (i)>>",
    "(i1, () -> ()) -> (() -> index)",
    "affine_set<(i)[n] : (i <= n, i == 2)>",
  ]);
});

const WORDS = /[%^@#]?[\w.]+|\s+|./g;

const known = () => samples.flatMap(({ text }) => [text, printOp(read(text), { generic: true })]);
const unknown = () => [builtinSample, output("mlir-opt-19", ["--mlir-print-op-generic"], { stdin: foreignSample })];

test.for([
  ["known", known, {}],
  ["unknown", unknown, { allowUnregistered: true }],
])("damaged text of %s dialects gets a located diagnostic, or is still valid and prints", ([, originals, options]) => {
  const texts = originals().map((text) => text.match(WORDS));
  const random = fc.noBias(fc.nat());
  const damage = fc.record({
    sample: random,
    at: random,
    from: random,
    kind: fc.noBias(fc.constantFrom("cut", "drop", "insert", "replace", "confuse")),
  });
  let refused = 0;
  const check = ({ sample, at, from, kind }) => {
    const words = texts[sample % texts.length];
    const place = at % words.length;
    // A word of the same sort often gets past the parser, to the verifier.
    const sort = (word) => word[0].replace(/\d/, "0");
    const choices = kind === "confuse" ? words.filter((word) => sort(word) === sort(words[place])) : words;
    const removed = { cut: words.length, insert: 0 }[kind] ?? 1;
    const text = words
      .toSpliced(place, removed, ["cut", "drop"].includes(kind) ? "" : choices[from % choices.length])
      .join("");
    const diagnostic = diagnose(text, options);
    if (diagnostic) {
      refused++;
      expect(diagnostic.location).toMatchObject({ file: "in.mlir" });
    } else expect(diagnose(printOp(read(text, options)), options)).toBeUndefined();
  };
  fc.assert(fc.property(damage, check), { seed, numRuns: 800 * scale, endOnFailure: true });
  expect(refused).toBeGreaterThan(250);
});

test.for([
  ["regions", (depth) => "module {".repeat(depth) + "}".repeat(depth)],
  ["attributes", (depth) => `module attributes {a.b = ${"[".repeat(depth)}${"]".repeat(depth)}} {}`],
  ["types", (depth) => `func.func private @f(${"memref<".repeat(depth)}f32${">".repeat(depth)})`],
  ["result types", (depth) => `func.func private @f(${"() -> (".repeat(depth)}${")".repeat(depth)})`],
  ["affine expressions", (depth) => `#a = affine_map<(i) -> (${"(".repeat(depth)}i${")".repeat(depth)})>`],
  ["locations", (depth) => `module {} loc(${'"a"('.repeat(depth)}unknown${")".repeat(depth)})`],
])("%s nest up to a limit", ([, nest]) => {
  expect(printOp(read(nest(DEEPEST_NESTING - 4)))).toContain("module");
  expect(diagnose(nest(100_000)).message).toBe(`nested more than ${DEEPEST_NESTING} levels deep`);
});

test.for([
  ["%0 = arith.addi %a, %a : i32", "1:17", "use of undeclared SSA value name '%a'"],
  ["%0 = arith.constant 1 : i32\n%0 = arith.constant 1 : i32", "2:1", "redefinition of SSA value '%0'"],
  ["%0 = arith.constant 1 : i32\n%1 = arith.negf %0 : f32", "2:17", "expects different type"],
  ["%0 = arith.constnat 1 : i32", "1:6", "did you mean 'arith.constant'"],
  ["%0 = arith.constant 256 : i8", "1:21", "out of range"],
  ["func.func @f() {\n  cf.br ^gone\n}", "2:9", "undefined block '^gone'"],
  ['module attributes {a.b = #llvm.framePointerKind<"leaf">} {}', "1:49", "expected one of none, non-leaf"],
  ["module attributes {a.b = #1<c>} {}", "1:26", "invalid dialect namespace '1'"],
  ["func.func @f() {\n  return", "2:9", "the input ends here"],
])("%j is refused at %s", ([text, place, message]) => {
  const { location, message: actual } = diagnose(text);
  expect(actual).toContain(message);
  expect(`${location.line}:${location.column}`).toBe(place);
});
