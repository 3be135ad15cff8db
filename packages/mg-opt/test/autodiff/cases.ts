/**
 * Functions of `%a` and `%b` that end by defining `%r`. `{3x4}` stands for a tensor type and `sizes{3x4}` for its sizes,
 * so that each case can be tried with `?` too. Inputs lie between 0.5 and 2.
 */
const M = "3x4";

const of = (a, b, r, body) => ({ a, b, r, body });
const onMatrix = (r, body) => of(M, "", r, body);

const unary = (op) =>
  onMatrix(
    M,
    `%x = mg.${["log", "sqrt"].includes(op) ? "add" : "sub"} %a, %b : {3x4}, {} -> {3x4}
    %r = mg.${op} %x : {3x4} -> {3x4}`,
  );

const binary = (op) =>
  [
    [M, M],
    [M, ""],
    ["", M],
  ].map(([a, b]) => of(a, b, M, `%r = mg.${op} %a, %b : {${a}}, {${b}} -> {3x4}`));

const withNumber = (op) =>
  [false, true].map((reversed) =>
    onMatrix(M, `%r = mg.scalar %a {op = "${op}", reversed = ${reversed}, value = 1.5 : f64} : {3x4} -> {3x4}`),
  );

const constantPower = (exponent) =>
  onMatrix(
    M,
    `%e = mg.constant dense<${exponent}> : {}
    %r = mg.pow %a, %e : {3x4}, {} -> {3x4}`,
  );

const reduction = (kind) =>
  ["1x4", "3x1"].map((r, axis) =>
    onMatrix(r, `%r = mg.reduce %a {axis = ${axis} : i64, kind = "${kind}"} : {3x4} -> {${r}}`),
  );

const resized = (op, a, r) => of(a, "", r, `%r = mg.${op} %a sizes{${r}} : {${a}} -> {${r}}`);

const INDICES = "%i = mg.constant dense<[2.0, 0.0, -1.0, 2.0, 1.0]> : tensor<5xf64>";

export const OP_CASES = [
  ...["neg", "relu", "exp", "log", "sqrt", "abs", "tanh", "sin", "cos", "erf", "sign", "floor", "round"].map(unary),
  ...["add", "sub", "mul", "div", "pow", "mod", "atan2", "maximum", "minimum"].flatMap(binary),
  ...["add", "sub", "mul", "div"].flatMap(withNumber),
  ...["0.0", "1.0", "2.0", "-1.5"].map(constantPower),
  ...["sum", "mean", "max", "min", "argmax"].flatMap(reduction),
  of(
    M,
    M,
    M,
    `%c = mg.gt %a, %b : {3x4}, {3x4} -> {3x4}
    %r = mg.where %c, %a, %b : {3x4}, {3x4}, {3x4} -> {3x4}`,
  ),
  onMatrix(M, "%r = mg.variable %a : {3x4}"),
  resized("broadcast", "3x1", "2x3x4"),
  resized("broadcast", "4", M),
  resized("broadcast", "", M),
  resized("reshape", M, "2x3x2"),
  of("2x3x4", "", "4x2x3", "%r = mg.permute %a {permutation = array<i64: 2, 0, 1>} : {2x3x4} -> {4x2x3}"),
  onMatrix(M, "%r = mg.cumsum %a {axis = 0 : i64} : {3x4} -> {3x4}"),
  onMatrix(M, "%r = mg.cumsum %a {axis = 1 : i64, reverse} : {3x4} -> {3x4}"),
  of("2x3x4", "2x4x5", "2x3x5", "%r = mg.matmul %a, %b : {2x3x4}, {2x4x5} -> {2x3x5}"),
  of(M, "3x5", "4x5", "%r = mg.gram %a, %b : {3x4}, {3x5} -> {4x5}"),
  of(
    M,
    "5x4",
    "3x5",
    `%t = mg.transpose %b : {5x4} to {4x5}
    %r = mg.matmul %a, %t : {3x4}, {4x5} -> {3x5}`,
  ),
  onMatrix("2x2", "%r = mg.slice %a[%c1, %c2] sizes{2x2} : {3x4} -> {2x2}"),
  of(M, "2x2", M, "%r = mg.update %a[%c1, %c2] = %b : {3x4}, {2x2} -> {3x4}"),
  onMatrix(M, "%r = mg.update %a[%c1, %c2] = %b : {3x4}, {} -> {3x4}"),
  onMatrix(
    "5x4",
    `${INDICES}
    %r = mg.take %a[%i] : {3x4}, tensor<5xf64> -> {5x4}`,
  ),
  of(
    M,
    "5x4",
    M,
    `${INDICES}
    %r = mg.add_at %a[%i], %b : {3x4}, tensor<5xf64>, {5x4} -> {3x4}`,
  ),
];

/** The square root of 0: on the path it would make every derivative NaN or infinite. */
const STEEP = `%zero = mg.sub %b, %b : {}, {} -> {}
    %steep = mg.sqrt %zero : {} -> {}`;

export const CONTROL_CASES = [
  // A recurrence, with a counter that neither starts at 0 nor steps by 1.
  onMatrix(
    M,
    `%r = scf.for %i = %c1 to %c6 step %c2 iter_args(%h = %a) -> {3x4} {
      %n = mg.from_index %i
      %k = mg.div %b, %n : {}, {} -> {}
      %p = mg.mul %h, %k : {3x4}, {} -> {3x4}
      %q = mg.sin %p : {3x4} -> {3x4}
      scf.yield %q : {3x4}
    }`,
  ),
  // Nested loops, the inner of 0, 1 and 2 trips, that read and update rows.
  onMatrix(
    M,
    `%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%m = %a) -> {3x4} {
      %row = mg.slice %a[%i, %c0] sizes{1x4} : {3x4} -> {1x4}
      %new = scf.for %j = %c0 to %i step %c1 iter_args(%v = %row) -> {1x4} {
        %above = mg.slice %m[%j, %c0] sizes{1x4} : {3x4} -> {1x4}
        %p = mg.atan2 %v, %above : {1x4}, {1x4} -> {1x4}
        %q = mg.mul %p, %b : {1x4}, {} -> {1x4}
        scf.yield %q : {1x4}
      }
      %next = mg.update %m[%i, %c0] = %new : {3x4}, {1x4} -> {3x4}
      scf.yield %next : {3x4}
    }`,
  ),
  // A branch in a loop, and carried values that change places.
  of(
    "",
    "",
    "",
    `%r, %other = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %a, %y = %b) -> ({}, {}) {
      %is = arith.cmpi slt, %i, %c2 : index
      %e = mg.cos %x : {} -> {}
      %z = scf.if %is -> {} {
        %p = mg.mul %e, %y : {}, {} -> {}
        scf.yield %p : {}
      } else {
        %p = mg.mul %x, %a : {}, {} -> {}
        scf.yield %p : {}
      }
      scf.yield %y, %z : {}, {}
    }`,
  ),
  // What only an untaken branch reads contributes nothing,
  of(
    "",
    "",
    "",
    `${STEEP}
    %is = mg.is_true %zero
    %r = scf.if %is -> {} {
      scf.yield %steep : {}
    } else {
      scf.yield %a : {}
    }`,
  ),
  // nor what a loop of no trips reads,
  of(
    "",
    "",
    "",
    `${STEEP}
    %n = mg.to_index %zero, "a bound"
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> {} {
      %p = mg.mul %x, %steep : {}, {} -> {}
      scf.yield %p : {}
    }`,
  ),
  // nor a trip whose value a later one replaces.
  of(
    "",
    "",
    "",
    `%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a) -> {} {
      %n = mg.from_index %i
      %p = mg.mul %n, %b : {}, {} -> {}
      %q = mg.sqrt %p : {} -> {}
      scf.yield %q : {}
    }`,
  ),
];
