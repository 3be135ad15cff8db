// An experiment: times a matrix product for each loop order and tile size, and plots the rates. mgc must be on PATH.
//   node examples/sweep.mjs [--size 512] [--tiles 8,16,32,64,128] [--runs 3] [--output sweep.svg]
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const defaults = { size: "512", tiles: "8,16,32,64,128", runs: "3", output: "sweep.svg" };
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, text]) => [name, { type: "string", default: text }]),
  ),
});

function wholeNumber(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new RangeError(`expected a whole number from 1 up, not '${text}'`);
}

const [size, runs] = [values.size, values.runs].map(wholeNumber);
const tiles = ["none", ...values.tiles.split(",").map(wholeNumber)];
const COLOURS = { ijk: "#d95f02", ikj: "#1b6ca8" };

const program = `let a = rand(1, ${size}, ${size})
let b = rand(2, ${size}, ${size})
let c = a @ b
print sum(c)`;

/** The product's own row of the profile leaves out start-up, and the making of its operands. */
function runOnce(order, tile) {
  const passes = tile === "none" ? [] : ["--passes", `--affine-loop-tile=tile-size=${tile}`];
  const args = ["run", "-", "--profile", "--print", "json", "--matmul-order", order, ...passes];
  const { error, status, stdout, stderr } = spawnSync("mgc", args, { input: program, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(stderr);
  const [, , , rate] = stderr
    .match(/^.* matmul .*$/m)[0]
    .trim()
    .split(/\s+/);
  return { rate: Number(rate), printed: stdout };
}

const printed = new Set();
console.log("order,tile,gflops");
const series = Object.keys(COLOURS).map((order) => {
  const rates = tiles.map((tile) => {
    const results = Array.from({ length: runs }, () => runOnce(order, tile));
    for (const result of results) printed.add(result.printed);
    const best = Math.max(...results.map(({ rate }) => rate));
    console.log(`${order},${tile},${best}`);
    return best;
  });
  return { order, rates };
});
// Neither the order nor the tiles may change a sum by a bit.
if (printed.size !== 1) throw new Error(`the variants disagree:\n${[...printed].join("")}`);

const [LEFT, RIGHT, TOP, BOTTOM] = [70, 580, 50, 340];
const highest = Math.max(...series.flatMap(({ rates }) => rates), 0.1);
const unit = 10 ** Math.floor(Math.log10(highest / 5));
const tick = unit * [1, 2, 5, 10].find((factor) => factor * unit * 5 >= highest);
const ticks = Array.from({ length: Math.ceil(highest / tick) + 1 }, (_, count) => Number((count * tick).toFixed(3)));
const xOf = (column) => Math.round(LEFT + ((column + 0.5) * (RIGHT - LEFT)) / tiles.length);
const yOf = (rate) => Math.round(BOTTOM - (rate / ticks.at(-1)) * (BOTTOM - TOP));
const label = (x, y, text, more = "") => `<text x="${x}" y="${y}" ${more}>${text}</text>`;

const shapes = [
  '<rect width="100%" height="100%" fill="white"/>',
  label(320, 26, `GFLOP/s of a ${size}x${size} product, best of ${runs}`, 'font-size="16"'),
  ...ticks.flatMap((rate) => [
    `<path d="M${LEFT} ${yOf(rate)}H${RIGHT}" stroke="#ddd"/>`,
    label(LEFT - 8, yOf(rate) + 4, rate, 'text-anchor="end"'),
  ]),
  ...tiles.map((tile, column) => label(xOf(column), BOTTOM + 20, tile)),
  label((LEFT + RIGHT) / 2, BOTTOM + 44, "tile size"),
  ...series.flatMap(({ order, rates }, row) => {
    const [points, colour] = [rates.map((rate, column) => [xOf(column), yOf(rate)]), COLOURS[order]];
    return [
      `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...points.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="4" fill="${colour}"/>`),
      label(RIGHT + 30, TOP + 4 + 20 * row, order, `fill="${colour}" font-weight="bold"`),
    ];
  }),
];
const frame = 'viewBox="0 0 640 400" font-family="sans-serif" font-size="13" text-anchor="middle"';
writeFileSync(values.output, `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n${shapes.join("\n")}\n</svg>\n`);
