import fc from "fast-check";
import { expect, test } from "vitest";
import { Arena } from "../../src/memory/arena.ts";

test("live buffers never overlap, and all fit in the arena", () => {
  const steps = fc.array(fc.record({ bytes: fc.nat(9), frees: fc.option(fc.nat()) }), { maxLength: 200 });
  const property = fc.property(steps, (all) => {
    const arena = new Arena();
    const live = [];
    for (const { bytes, frees } of all) {
      const start = arena.take(bytes);
      expect(
        live.filter(
          (other) => bytes > 0 && other.bytes > 0 && start < other.start + other.bytes && other.start < start + bytes,
        ),
      ).toEqual([]);
      expect(start + bytes).toBeLessThanOrEqual(arena.size);
      live.push({ start, bytes });
      for (const freed of frees === null ? [] : live.splice(frees % live.length, 1))
        arena.giveBack(freed.start, freed.bytes);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("neighbouring holes are joined", () => {
  const arena = new Arena();
  const offsets = [4, 4, 4, 4].map((bytes) => arena.take(bytes));
  for (const i of [0, 2, 1]) arena.giveBack(offsets[i], 4);
  expect([arena.take(12), arena.size]).toEqual([0, 16]);
});
