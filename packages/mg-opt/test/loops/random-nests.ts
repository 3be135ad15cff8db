// Random affine functions. Every store mixes its inputs in a way that shows any change of order.
import fc from "fast-check";

export const TYPE = "memref<64x64xi64>";
export const PARAMETERS = `%a: ${TYPE}, %b: ${TYPE}, %c: ${TYPE}, %n: index, %m: index`;

/** A seeded way to choose. */
export function picker(seed) {
  const numbers = fc.sample(fc.nat(2 ** 30), { seed, numRuns: 1024, unbiased: true });
  let next = 0;
  return (choices) => choices[numbers[next++ % numbers.length] % choices.length];
}

/** Counters stay within 0 to 11, and `%n` and `%m` within -2 to 11. */
export function randomFunction(name, pick) {
  let count = 0;
  const fresh = () => `%v${count++}`;
  const isTame = pick([true, false]);
  const range = (outer) =>
    pick([
      "0 to %n",
      "0 to %m",
      "0 to 8",
      "1 to 10",
      "2 to %n step 2",
      "1 to 11 step 3",
      "max affine_map<()[s] -> (1, s - 6)>()[%m] to min affine_map<()[s] -> (9, s)>()[%n]",
      ...outer.map((i) => `affine_map<(d) -> (d)>(${i}) to 9`),
    ]);
  const usual = [range([]), range([])];

  function element(counters) {
    const subscript = (axis) => {
      const [own, any] = [counters[axis] ?? "0", pick(counters)];
      const near = [own, own, `${own} + 1`, `${own} - 1`];
      const far = [
        any,
        "3",
        `${any} * 2`,
        `${any} floordiv 2`,
        `${any} mod 3`,
        `${own} + ${any}`,
        `symbol(%n) - ${any}`,
      ];
      return `${pick(pick([true, true, false]) ? [own] : isTame ? near : [...near, ...far])} + 16`;
    };
    const buffer = pick(["%a", "%a", "%b", "%c", "%t", isTame ? "%t" : pick(["%view", "%cast"])]);
    const type = { "%view": "memref<60x60xi64, strided<[64, 1], offset: 65>>", "%cast": "memref<?x?xi64>" }[buffer];
    return `${buffer}[${subscript(0)}, ${subscript(1)}] : ${type ?? TYPE}`;
  }

  function statement(counters) {
    const [x, y, scaled, mixed, total] = Array.from({ length: 5 }, fresh);
    const load = (result) => `${result} = affine.load ${element(counters)}`;
    const sum = `${y} = affine.for %k = ${range(counters)} iter_args(%sum = ${x}) -> (i64) {
      %term = affine.load ${element([counters[0], "%k"])}
      %next = arith.${pick(["addi", "subi"])} %term, %sum : i64
      affine.yield %next : i64\n}`;
    return `${load(x)}\n${pick([load(y), load(y), load(y), load(y), sum])}
      ${scaled} = arith.muli ${x}, %three : i64
      ${mixed} = arith.addi ${scaled}, ${y} : i64
      ${total} = arith.addi ${mixed}, %three : i64
      affine.store ${total}, ${element(counters)}`;
  }

  function body(counters, depth) {
    if (counters.length < depth) {
      const i = fresh();
      const bounds = pick([true, true, true, false]) ? usual[counters.length] : range(counters);
      return `affine.for ${i} = ${bounds} {\n${body([...counters, i], depth)}\n}`;
    }
    const set = pick(["d - 3 >= 0", "d mod 2 == 0", "s - d - 1 >= 0, d - 2 >= 0"]);
    const branch = () => `affine.if affine_set<(d)[s] : (${set})>(${pick(counters)})[%m] {
      ${statement(counters)}\n} else {\n${statement(counters)}\n}`;
    const one = () => statement(counters);
    const call = () => `${one()}\nfunc.call @stir(%b) : (${TYPE}) -> ()`;
    return pick([one, one, one, one, () => `${one()}\n${one()}`, branch, isTame ? one : call])();
  }

  const nests = Array.from({ length: pick([1, 2, 3]) }, () => body([], pick([1, 2, 2, 2])));
  return `func.func @${name}(${PARAMETERS}) {
    %three = arith.constant 3 : i64
    %t = memref.alloc() : ${TYPE}
    func.call @fill(%t) : (${TYPE}) -> ()
    %view = memref.subview %a[1, 1] [60, 60] [1, 1] : ${TYPE} to memref<60x60xi64, strided<[64, 1], offset: 65>>
    %cast = memref.cast %b : ${TYPE} to memref<?x?xi64>
    ${nests.join("\n")}
    func.call @show(%t) : (${TYPE}) -> ()
    memref.dealloc %t : ${TYPE}
    return\n}`;
}
