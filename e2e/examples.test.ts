import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "./support/printed.ts";
import { outputAsync, root } from "./support/tools.ts";

const cwd = join(root, "examples");

/** Each `print`, to five decimals. The fit and the ranks are NumPy's, by `lstsq` and by 999 moves. */
const PRINTS = {
  "attention.mg": [
    "[[1, 0, 0, 0], [0.4367, 0.5633, 0, 0], [0.47484, 0.40214, 0.12303, 0], [0.23917, 0.09522, 0.59756, 0.06805]]",
    "[[1.6, 4.5], [1.71266, 3.09175], [1.60661, 3.09482], [0.88962, 2.0987]]",
  ],
  "first.mg": ["[[150], [151.5], [193.5]]", "[[24, 60, 16], [30, 48, 22], [15, 60, 25]]"],
  "k-means.mg": ["[[1.5, 1], [8, 8]]", "[[1, 0], [1, 0], [1, 0], [0, 1], [0, 1], [0, 1]]"],
  "pagerank.mg": ["[[0.37253, 0.19582, 0.39415, 0.0375]]"],
  "regression.mg": ["[[1, 1.99]]", "[[0.0158]]"],
};

test.concurrent.for(readdirSync(cwd).filter((file) => file.endsWith(".mg")))("%s", async (file) => {
  const printed = printedValues(await outputAsync("mgc", ["run", file], { cwd, env: JSON_FORMAT }));
  const expected = PRINTS[file].map((value) => [JSON.parse(value)]);
  expect(firstDifference(printed, expected, () => 5e-5)).toBeUndefined();
});
