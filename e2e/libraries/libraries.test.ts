import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { OLDER_CPU, outputAsync, root, runAsync, tempFolder, testAll, underValgrind } from "../support/tools.ts";

const STRICT = "-Wall -Wextra -pedantic -Werror";
const done = { status: 0, stdout: "done\n", stderr: "" };
const env = { MG_THREADS: "3" };
const sh = (script, cwd) => runAsync("bash", ["-ec", script], { cwd, env });

function copyOf(folder) {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

describe.concurrent("two libraries", () => {
  const cwd = copyOf(import.meta.dirname);
  beforeAll(
    () => Promise.all(["model.mg", "other.mg"].map((file) => outputAsync("mgc", ["lib", file, ...OLDER_CPU], { cwd }))),
    170_000,
  );

  test("as objects, leak nothing in 10,000 calls from four threads, and work after a fork", async () => {
    const build = `clang-18 -std=c11 ${STRICT} caller.c model.o other.o -pthread -lm -o objects && ./objects`;
    expect(await sh(build, cwd)).toEqual(done);
    const rounds = String(Math.ceil(10_000 / 4 / 18)); // of 18 calls
    expect(await runAsync(...underValgrind("./objects", [rounds], { cwd, env }))).toEqual(done);
  });

  test.for(["./libmodel.so ./libother.so", "other.o ./libmodel.so"])("link as %s", async (files) => {
    const build = `gcc -std=c11 -O2 ${STRICT} caller.c ${files} -pthread -lm -o shared$$`;
    expect(await sh(`${build} && ./shared$$ 200`, cwd)).toEqual(done);
  });

  test("are called from C++", async () => {
    const build = `g++ -std=c++17 ${STRICT} caller.cpp model.o other.o -pthread -o cpp`;
    await outputAsync("sh", ["-c", build], { cwd });
    expect(await runAsync(...underValgrind("./cpp", [], { cwd }))).toEqual(done);
  });

  test("are called from Python", async () => {
    expect(await sh("python3 -W ignore::DeprecationWarning caller.py", cwd)).toEqual(done);
  });

  test("report a bad setting at each call", async () => {
    const script = `import model, numpy
for _ in range(2):
    try: model.product(numpy.eye(300), numpy.eye(300))
    except OSError as error: print(error)`;
    const said = await outputAsync("python3", ["-c", script], { cwd, env: { MG_THREADS: "many" } });
    expect(said).toBe("MG_THREADS must be a whole number from 1 up, not 'many'\n".repeat(2));
  });

  const SWAPPED = "--lower mlir-opt-19 --translate mlir-translate-19";
  test.for([`-O0 ${SWAPPED}`, ...(testAll ? ["-O0", SWAPPED] : [])])("work when built with %s", async (flags) => {
    const build = `mgc lib model.mg ${flags} -o $$ && clang-18 caller.c $$/model.o other.o -pthread -lm -o $$/caller`;
    expect(await sh(`${build} && $$/caller`, cwd)).toEqual(done);
  });
});

test.concurrent("any name will do for a file, a function and a parameter", async () => {
  const names =
    `class new lambda errno Matrix Tensor detail std mg main EOF NULL I INT64_MAX linux assert stdin int None
    class_ len tuple ValueError numpy _mg_call _mg_load __asm __name__ _Bool mg_tensor mg_release size_t error result
    results arguments status call vector view MG_OK`.split(/\s+/);
  const defs = names.map((name, i) => `def ${name}(${name}: tensor[?x?]) = ${name} + ${i}\n`);
  const cwd = tempFolder({
    "my-prog 2.mg": defs.join(""),
    "clock.mg": "def gettime() = 1",
    "2.mg": "def t() = 1",
    "empty.mg": "",
    "use.c": `#include <errno.h>\n#include <stdio.h>\n#include <time.h>
      #include "my-prog 2.h"\n#include "clock.h"\n#include "2.h"\n#include "empty.h"\n#include "my-prog 2.h"
      int use(mg_tensor *a, double *x) { return my_prog_2_class(a, *a, 0) + clock_gettime_(x, 0) + lib2_t(x, 0); }
      #ifdef __cplusplus
      mg::Matrix use(mg::Matrix a) { return mg::class__(mg::new_(mg::lambda(mg::errno_(mg::Matrix_(mg::EOF_(mg::I(a))))))); }
      #endif\n`,
    "use.py": `import importlib
m = importlib.import_module("my-prog 2")
print(*[f([[0]])[0, 0] for f in (m.class__, m.new, m.lambda_, m.len, m.def__name__)], m.None_(None_=[[1]])[0, 0])`,
  });
  const compilers = ["gcc -std=c11", "clang-18 -std=c11", "g++ -std=c++17 -x c++", "clang++-18 -std=c++17 -x c++"];
  const script = `mgc lib -O0 'my-prog 2.mg'; for name in clock 2 empty; do mgfront --header $name.mg -o $name.h; done
    ${compilers.map((compiler) => `${compiler} ${STRICT} -fsyntax-only use.c`).join("\n")}
    python3 use.py`;
  expect(await sh(script, cwd)).toEqual({ status: 0, stdout: "0.0 1.0 2.0 20.0 27.0 19.0\n", stderr: "" });
});

describe("the example", () => {
  const cwd = copyOf(join(root, "examples/callers"));
  test.for(["from-c.c", "from-cpp.cpp", "from-python.py"])("%s runs as its first line says", async (file) => {
    const command = readFileSync(join(cwd, file), "utf8").match(/mgc lib .*/)[0];
    const stdout = expect.stringMatching(/^covariance 4\.333\nslope 2\.600\nrefused: stats\.mg:.* \(3 vs 4\)\n$/);
    expect(await sh(command, cwd)).toEqual({ status: 0, stdout, stderr: "" });
  });
});
