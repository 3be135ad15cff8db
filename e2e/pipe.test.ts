import { expect, test } from "vitest";
import { JSON_FORMAT, printedValues } from "./support/printed.ts";
import { outputAsync, tempFolder } from "./support/tools.ts";

const PROGRAM = `def layer(x: tensor[?x2], w: tensor[2x2]) = relu(x @ w)
print layer([[1, 2], [3, -4]], [[1, -1], [0.5, 2]]) * 2 + 1
`;

test.concurrent.for(["--convert-mg-to-affine", "-O2"])("the five stages join by hand, with %s", async (stage2) => {
  const script = `
    mgfront prog.mg | mg-opt ${stage2} | mg-opt $(mgc flags --lower) | mg-translate --mlir-to-llvmir |
      clang-18 -x ir - -x none $(mgc flags --link) -o prog && ./prog`;
  const options = { cwd: tempFolder({ "prog.mg": PROGRAM }), env: JSON_FORMAT };
  const stdout = await outputAsync("bash", ["-o", "pipefail", "-c", script], options);
  expect(printedValues(stdout)).toEqual(JSON.parse("[[[[5, 7], [3, 1]]]]"));
});
