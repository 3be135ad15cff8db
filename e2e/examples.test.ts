import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "./support/printed.ts";
import { outputAsync, root, tempFolder, testAll } from "./support/tools.ts";

/** What an example prints. */
async function printsOf(file, ...args) {
  const options = { cwd: root, env: JSON_FORMAT };
  return printedValues(await outputAsync("mgc", ["run", `examples/${file}`, ...args], options));
}

/** Each `print`, to five decimals: by NumPy's `lstsq` and `svd`, its own loops, and SciPy's `solve_ivp`. */
const PRINTS = {
  "first.mg": ["[[150], [151.5], [193.5]]", "[[24, 60, 16], [30, 48, 22], [15, 60, 25]]"],
  "pagerank.mg": ["[0.37253, 0.19582, 0.39415, 0.0375]"],
  "regression.mg": [
    '"coefficients", [8.83406, 48.41816, -24.03674, 355.60683]',
    '"standard errors", [0.26847, 7.60893, 1.13424, 16.63458]',
    '"r squared", 0.99076',
  ],
  "pca.mg": [
    '"components", [[0.6541, 0.54474, 0.445, 0.23542, 0.14819], [-0.3325, -0.12024, 0.10226, 0.52624, 0.76655]]',
    '"share of the variance", [0.84108, 0.15509]',
    '"relative error of the rebuilt table", 0.06191',
  ],
  "k-means.mg": [
    '"centres", [[6.13133, 0.99367], [2.0068, 6.732], [0.1715, -0.535]]',
    '"sizes", [30, 25, 20]',
    '"sum of squared distances", 146.51454',
  ],
  "ode.mg": ['"angle after 10 seconds", -0.21991', '"damping found", 0.3'],
};

const TRAINED = ["classifier.mg", "transformer-train.mg", "transformer-write.mg"];

test("every example is run", () => {
  const files = readdirSync(join(root, "examples")).filter((file) => file.endsWith(".mg"));
  expect(files).toEqual([...Object.keys(PRINTS), ...TRAINED].sort());
});

// -O0 compiles in half the time, and the trained examples cover the default.
const LEVELS = testAll ? ["-O0", "-O2"] : ["-O0"];
const RUNS = Object.keys(PRINTS).flatMap((file) => LEVELS.map((level) => [file, level]));

test.concurrent.for(RUNS)("%s at %s", async ([file, level]) => {
  const expected = PRINTS[file].map((items) => JSON.parse(`[${items}]`));
  expect(firstDifference(await printsOf(file, level), expected, () => 5e-5)).toBeUndefined();
});

test.concurrent("the classifier labels rows that it has not seen", async () => {
  const accuracies = Object.fromEntries(await printsOf("classifier.mg"));
  expect(accuracies["test accuracy"]).toBeGreaterThan(0.9);
});

test.concurrent("the transformer learns a text, and recites it from its saved weights", async () => {
  const story = readFileSync(join(root, "examples/data/goat.txt"));
  const folder = tempFolder({ "text.csv": story.join("\n"), "prompt.csv": story.subarray(0, 8).join("\n") });
  const [text, prompt, weights] = ["text.csv", "prompt.csv", "weights.npy"].map((name) => join(folder, name));
  const losses = (await printsOf("transformer-train.mg", `text=${text}`, `weights=${weights}`)).map((line) => line[3]);
  expect(losses[0]).toBeCloseTo(Math.log(256), 0);
  expect(losses.at(-1)).toBeLessThan(0.5);
  const [[, bytes]] = await printsOf("transformer-write.mg", `weights=${weights}`, `prompt=${prompt}`, "count=35");
  expect(String.fromCharCode(...bytes)).toBe("The goat climbs the north ridge before dawn");
});
