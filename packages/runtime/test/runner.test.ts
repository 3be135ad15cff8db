import { dirname } from "node:path";
import { expect, test } from "vitest";
import { mlirRunnerLibrary, run } from "../../../e2e/support/tools.ts";
import { program, runtime } from "./support.ts";

function printedWith(linked) {
  const { status, stdout, stderr } = run(program("runner", linked));
  return { status, stdout: stdout.replace(/0x[\da-f]+/g, "ADDRESS"), stderr };
}

test("the runner functions write what MLIR's libraries write", () => {
  const library = mlirRunnerLibrary();
  const libraries = [library, library.replace("libmlir_runner", "libmlir_c_runner")];
  const halves = library.replace("runner_utils.so", "float16_utils.so");
  const expected = printedWith([...libraries, halves, `-Wl,--allow-shlib-undefined,-rpath,${dirname(library)}`]);
  expect(expected.stdout).toContain("[[[1,    -2], ");
  expect(printedWith([runtime.runner])).toEqual(expected);
});
