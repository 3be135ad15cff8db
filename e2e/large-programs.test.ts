// Generated programs are long. Work that grew faster than their length would run into the timeout here.
import { describe, expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "./support/printed.ts";
import { outputAsync, tempFolder, testAll } from "./support/tools.ts";

const upTo = (length, item) => Array.from({ length }, (_, i) => item(i));
const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
const A = [1, -2, 0.5];
const B = [0.25, 3, -1];
const INPUTS = `let a = [[${A}]]\nlet b = [[${B}]]\n`;

function longExpression() {
  const terms = upTo(
    20_000,
    (i) =>
      [
        [" + a", (a) => a],
        [` - b * ${i % 17}`, (_, b) => -b * (i % 17)],
        [" + a * b", (a, b) => a * b],
        [" - relu(b)", (_, b) => -Math.max(b, 0)],
      ][i % 4],
  );
  return {
    source: `${INPUTS}print 0${terms.map(([text]) => text).join("")}\n`,
    printed: [A.map((a, k) => sum(terms.map(([, value]) => value(a, B[k]))))],
  };
}

/** A rotation, nudged by a mean, so that no step's error is forgotten. Each value is read by the next two. */
function longRecurrence() {
  const lines = ["let x0 = a", "let x1 = b"];
  let [older, old] = [A, B];
  for (let i = 2; i < 10_000; i++) {
    const mixes = i % 10 === 0;
    lines.push(`let x${i} = x${i - 1} * 1.5 - x${i - 2}${mixes ? ` + row_mean(x${i - 1}) / 1000` : ""}`);
    const nudge = mixes ? sum(old) / old.length / 1000 : 0;
    [older, old] = [old, old.map((x, k) => x * 1.5 - older[k] + nudge)];
  }
  return { source: `${INPUTS}${lines.join("\n")}\nprint x9999\n`, printed: [old] };
}

function largeLiteral() {
  const rows = upTo(1000, (i) => upTo(1000, (j) => ((i * 7919 + j * j * 31) % 2003) / 8 - 100));
  return {
    source: `let m = ${JSON.stringify(rows).replaceAll("],", "],\n")}\nprint row_sum(m) - transpose(col_max(m))\n`,
    printed: rows.map((row, i) => [sum(row) - Math.max(...rows.map((each) => each[i]))]),
  };
}

/** Written out in full, this would be two million additions. */
function doublingCalls() {
  const defs = upTo(22, (i) => `def f${i}(x: tensor[1x?]) = ${i === 0 ? "x + 1" : `f${i - 1}(f${i - 1}(x))`}\n`);
  return { source: `${INPUTS}${defs.join("")}print f21(a)\n`, printed: [A.map((a) => a + 2 ** 21)] };
}

describe.concurrent.for([
  ["an expression of 20,000 terms", longExpression],
  ["a recurrence of 10,000 statements", longRecurrence],
  ["a 1000x1000 literal", largeLiteral],
  ["22 functions that each call the one before twice", doublingCalls],
])("%s", ([, make]) => {
  test.for(testAll ? ["-O0", "-O2"] : ["-O2"])("runs at %s", async (level) => {
    const { source, printed } = make();
    const options = { cwd: tempFolder({ "prog.mg": source }), env: JSON_FORMAT };
    const stdout = await outputAsync("mgc", ["run", "--no-cache", level, "prog.mg"], options);
    expect(firstDifference(printedValues(stdout), [[printed]])).toBeUndefined();
  });
});
