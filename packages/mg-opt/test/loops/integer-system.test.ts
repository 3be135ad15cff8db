import fc from "fast-check";
import { expect, test } from "vitest";
import { mayHaveSolution } from "../../src/analysis/integer-system.ts";

const RANGE = [-3, -2, -1, 0, 1, 2, 3];
const POINTS = RANGE.flatMap((x) => RANGE.flatMap((y) => RANGE.map((z) => [1, x, y, z])));
const BOX = [1, 2, 3].flatMap((axis) => [1, -1].map((sign) => [3, 0, 0, 0].with(axis, sign)));

test("a system with a solution is never called empty, and nearly every other one is", () => {
  const row = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 4, maxLength: 4 });
  const constraint = fc.tuple(row, fc.boolean()).map(([r, isEquality]) => (isEquality ? [r, r.map((x) => -x)] : [r]));
  const systems = fc.sample(fc.array(constraint, { minLength: 2, maxLength: 4 }), { seed: 1, numRuns: 1000 });
  const verdicts = systems.map((system) => {
    const holdsAt = (point) => system.flat().every((r) => r.reduce((sum, x, i) => sum + x * point[i], 0) >= 0);
    return { truth: POINTS.some(holdsAt), answer: mayHaveSolution([...BOX, ...system.flat()]) };
  });
  expect(verdicts.filter(({ truth, answer }) => truth && !answer)).toEqual([]);
  const empty = verdicts.filter(({ truth }) => !truth);
  expect(empty.filter(({ answer }) => !answer).length).toBeGreaterThan(empty.length * 0.95);
});
