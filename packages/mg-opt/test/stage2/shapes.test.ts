// Shapes that get loops of their own, against the plain lowering. Code for any target runs here, since clang splits vectors.
import { expect, test } from "vitest";
import { firstDifference, JSON_FORMAT, printedValues } from "../../../../e2e/support/printed.ts";
import { OLDER_CPU, outputAsync, runAsync, tempFolder, testAll, underValgrind } from "../../../../e2e/support/tools.ts";

const shortRows = (rows, width) => `
let a, b, c = randn(1, ${rows}, ${width}), randn(2, ${width}), randn(3, ${rows}, 1)
let p = softmax(a * b + c)
print digest(p), digest(col_max(p * row_mean(a))), digest(argmin(a, 1)), digest(row_sum(a[:, 1:]) / a[:, :1])
let a[:, 1:2] = row_max(a)
print digest(a), digest(layer_norm(a @ randn(4, ${width}, 3), 2, 1) @ randn(5, 3, 9))`;

const PROGRAM = `input zero: scalar = 0
def digest(a) = reshape(a, -1) @ rand(9, size(a))
${[shortRows(67, 3), shortRows("zero + 5", 10), ...(testAll ? [shortRows(4099, 16), shortRows("zero + 130", 2)] : [])].join("")}
let tall, wide = randn(6, 135, 37), randn(7, 37, 131)
print col_sum(tall * tall), col_max(tall[:zero + 6])
print digest(tall[:5] @ wide), digest(randn(8, 5, 4100) @ randn(9, 4100, 11))
print digest(randn(10, 19, 1100) @ randn(11, 1100, zero + 3))
for rows in 0..20 { print digest(relu(tall[:rows] @ wide)) }
`;

const cwd = tempFolder({ "p.mg": PROGRAM });
const expected = outputAsync("mgc", ["run", "-O0", "p.mg"], { cwd, env: JSON_FORMAT });

test.concurrent.for(["x86-64-v4", ...(testAll ? ["x86-64-v3", "x86-64", "neoverse-n1"] : [])])(
  "short rows and short and deep products are right for %s, and stay inside their buffers",
  async (cpu) => {
    await outputAsync("bash", ["-c", `mgfront p.mg | mg-opt -O2 --cpu=${cpu} -o ${cpu}.mlir`], { cwd });
    await outputAsync("mgc", ["build", `${cpu}.mlir`, "-O1", ...OLDER_CPU], { cwd });
    const { status, stdout, stderr } = await runAsync(...underValgrind(`./${cpu}`, [], { cwd, env: JSON_FORMAT }));
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(firstDifference(printedValues(stdout), printedValues(await expected))).toBeFalsy();
  },
);
