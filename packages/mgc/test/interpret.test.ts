import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output, root, run, shell, tempFolder } from "../../../e2e/support/tools.ts";

const cwd = tempFolder({
  "p.mg":
    'input x: tensor[n, 2]\ninput k: scalar = 1\nprint "x", x - transpose(x)\nassert k > 0, "k"\noutput y = x * k\n',
  "x.csv": "1,2\n3,5\n",
  "endless.mg": "while 1 { print 1 }",
});
const mgc = (...args) => run("mgc", ["run", "p.mg", ...args], { cwd, stdin: "7,8\n9,0\n" });

test.for([
  [["x=-", "--print", "json"], 0],
  [["x=x.csv", "k=0"], 134],
  [["x=missing.csv"], 1],
  [["--", "--help"], 0],
])("with %j the interpreter does as the executable does", ([args, status]) => {
  const interpreted = mgc("--interpret", ...args);
  expect(interpreted).toEqual({ ...mgc(...args), status });
});

test("the plan honours plugins and passes, and reports a stray access at its line of source", () => {
  const flags = ["--interpret", "x=x.csv", "--plugin", join(root, "packages/mg-opt/test/faults.mjs")];
  const plan = mgc(...flags, "-O0", "--mg-passes", "swap-sub", "y=y.csv", "-###").stdout;
  expect(plan).not.toContain("clang");
  expect(output("sh", ["-c", plan], { cwd })).toBe("x\n[[ 0, 1],\n [-1, 0]]\n");
  expect(readFileSync(join(cwd, "y.csv"), "utf8")).toBe("1,2\n3,5\n");
  expect(mgc(...flags, "--passes", "drop-frees")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^p\.mg:\d+:\d+: error/),
  });
});

test("a machine with no clang interprets, and says so", () => {
  const script = `mkdir packages && cd "$root/packages" && cp -r --parents {mgc,mgfront,mg-opt}/{bin,dist} "$OLDPWD/packages"
    cd "$OLDPWD" && echo 'print 6 * 7' | PATH= "$node" packages/mgc/bin/mgc.cjs run - --no-cache`;
  const env = { root, node: process.execPath, MGC_CLANG: undefined };
  const stderr = expect.stringMatching(/^mgc: note: no clang.*apt-get install clang-18/);
  expect(shell(script, { cwd: tempFolder(), env })).toEqual({ status: 0, stdout: "42\n", stderr });
});

test("mg-run ends quietly when its reader leaves, and writes -o only on success", () => {
  expect(shell("mgfront endless.mg | mg-run | head -n 1", { cwd })).toEqual({ status: 141, stdout: "1\n", stderr: "" });
  const stopped = shell("mgfront endless.mg | mg-run --max-steps 1000 -o out", { cwd });
  expect([stopped.status, existsSync(join(cwd, "out"))]).toEqual([1, false]);
  expect(shell("echo 'print 2' | mgfront | mg-run -o out && cat out", { cwd }).stdout).toBe("2\n");
});
