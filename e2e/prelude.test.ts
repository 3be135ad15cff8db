// The prelude on the inputs that break simple methods. The conformance cases check its ordinary values.
import { expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "./support/printed.ts";
import { output, run, testAll } from "./support/tools.ts";

const LEVELS = testAll ? ["-O0", "-O2"] : ["-O0"];

const printsOf = (level, stdin) => printedValues(output("mgc", ["run", level, "-"], { stdin, env: JSON_FORMAT }));

test.for(LEVELS)("eigh, solve and cholesky leave only rounding errors at %s", (level) => {
  const errors = printsOf(
    level,
    `
    def eigh_errors(a: tensor[n, n], scale) {
      let values, vectors = eigh(a * scale)
      assert values[1:] >= values[:-1] and max(vectors) > 0
      assert max(vectors, 0) >= -min(vectors, 0)
      return [norm(a @ vectors - vectors * (values / scale)) / (1 + norm(a)), norm(transpose(vectors) @ vectors - eye(n))]
    }
    def factor_errors(m: tensor[n, n]) {
      let x, square = solve(m, eye(n)), m @ transpose(m)
      let lower = cholesky(where(reshape(range(n), n, 1) >= reshape(range(n), 1, n), square, nan))
      return [norm(m @ x - eye(n)) / norm(x) / norm(m), norm(lower @ transpose(lower) - square) / norm(square)]
    }
    for root in 1..7 {
      let n = root * root
      let m, thin, i = randn(n, n, n), randn(n, n, 2), reshape(range(n), n, 1)
      let graded = (m + transpose(m)) * 10 ** -(i + transpose(i))
      let nearly_double = (abs(i - transpose(i)) == 1) + eye(n) * abs(i - (n - 1) / 2)
      let hard = concat(m + transpose(m), thin @ transpose(thin), graded, nearly_double, eye(n), ones(n, n), 0 * m, 0)
      for k in 0..7 {
        for power in -1..2 { print eigh_errors(hard[k * n:k * n + n], 1e250 ** power) }
      }
      print factor_errors(m)
    }`,
  ).flat(2);
  expect(errors).toHaveLength(6 * 22 * 2);
  expect(errors.filter((error) => !(error < 1e-13))).toEqual([]);
});

test.for(LEVELS)("slopes stay finite and exact at the extremes at %s", (level) => {
  const printed = printsOf(
    level,
    `
    let a = [-1000, -40, 0, 1000]
    let slope = grad(sum(sigmoid(a)), a)
    print slope * [1, exp(40), 1, 1], grad(sum(slope), a)[2]
    let logits, flat = [[0, -inf, 0], [1000, 0, 0]], [[3, 3]]
    print cross_entropy(logits, [0, 1]), grad(cross_entropy(logits, [0, 1]), logits)
    print grad(sum(row_std(flat)), flat), row_std([1e9 + 1, 1e9 + 3])
    let x = 2
    print grad(grad(grad(solve([[x]], [1]), x), x), x)`,
  );
  const expected = `[[[0, 1, 0.25, 0], 0], [${500 + Math.LN2 / 2}, [[-0.25, 0, 0.25], [0.5, -0.5, 0]]], [[[0, 0]], [1]], [-0.375]]`;
  expect(firstDifference(printed, JSON.parse(expected))).toBeUndefined();
});

test.for([
  ["cross_entropy(eye(2), [[0], [1]])", 1],
  ["cross_entropy(eye(2), [0])", 1],
  ["solve(eye(2), [1, 2, 3])", 1],
  ["one_hot([0, -1], 2)", 134],
  ["cross_entropy(eye(2), [0, 2])", 134],
])("%s fails at the caller's line", ([call, status]) => {
  expect(run("mgc", ["run", "-O0", "-"], { stdin: `\nprint ${call}` })).toMatchObject({
    status,
    stderr: expect.stringMatching(/^<stdin>:2:\d+: error: /),
  });
});
