// Set-up on machines of several kinds. Each is a PATH that holds only the stand-ins that the test gives it.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output, root, run, tempFolder } from "./support/tools.ts";

const script = (body) => `#!/bin/sh\nhere=\${0%/*}; PATH=/usr/bin:/bin; echo "\${0##*/} $*" >> "$here/log"\n${body}\n`;
const clang = (version) => `#!/bin/sh\necho clang version ${version}.0.0\n`;
const writeClang = (path, version) => `printf '${clang(version)}' > ${path}; chmod +x ${path}`;
const micromamba = script(`mkdir -p "$5/bin"; ${writeClang('"$5/bin/clang-18"', 18)}`);

function machine(programs) {
  const bin = tempFolder({ ...programs, log: "" });
  const checkout = join(
    tempFolder({ "it's here/package.json": '{"type": "module"}', "it's here/node_modules/.bin/mgc": "" }),
    "it's here",
  );
  cpSync(join(root, "scripts"), join(checkout, "scripts"), { recursive: true });
  const code = 'import { CLANG, setUpTool } from "./scripts/setup/tools.js"; setUpTool(CLANG);';
  const env = { PATH: bin, MAMBA_EXE: undefined, CONDA_EXE: undefined, MG_ONLY_CLANG_18: undefined };
  return {
    checkout,
    setUp: (more = {}) =>
      run(process.execPath, ["--input-type=module", "-e", code], { cwd: checkout, env: { ...env, ...more } }),
    clangInUse: () => output(join(checkout, "node_modules/.bin/clang-18")).trim(),
    log: () => readFileSync(join(bin, "log"), "utf8"),
  };
}

test("clang-18 on PATH is all that is needed", () => {
  const { setUp, checkout } = machine({ "clang-18": clang(18), micromamba });
  expect(setUp()).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(existsSync(join(checkout, ".toolchain"))).toBe(false);
});

test.for(["clang-20", "clang"])("a later clang named %s is used, unless only 18 will do", (name) => {
  const { setUp, clangInUse } = machine({ [name]: clang(20), micromamba });
  setUp();
  expect(clangInUse()).toBe("clang version 20.0.0");
  setUp({ MG_ONLY_CLANG_18: "1" });
  expect(clangInUse()).toBe("clang version 18.0.0");
});

test("past an old clang, conda is asked, once", () => {
  const { setUp, clangInUse, log } = machine({ clang: clang(14), micromamba });
  expect([setUp().status, setUp().stderr]).toEqual([0, ""]);
  expect(clangInUse()).toBe("clang version 18.0.0");
  expect(log()).toMatch(/^micromamba create .* conda-forge clang=18\.1\.8\n$/);
});

test("when conda fails, the system's packages are tried in turn", () => {
  const { setUp, clangInUse, checkout } = machine({
    conda: script('mkdir -p "$5/bin"; exit 1'),
    sudo: script('shift; program=$1; shift; exec "$here/$program" "$@"'),
    "apt-get": script(`case $* in *clang-19) ${writeClang('"$here/clang-19"', 19)} ;; install*) exit 100 ;; esac`),
  });
  expect(setUp().status).toBe(0);
  expect(clangInUse()).toBe("clang version 19.0.0");
  expect(existsSync(join(checkout, ".toolchain/clang"))).toBe(false);
});

test("with no way to get clang, it says what to install", () => {
  const { status, stderr } = machine({}).setUp();
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/clang 18 is needed.*apt-get install.* clang-18.*conda/s),
  ]);
});
