import { describe, expect, test } from "vitest";
import { output, run, valgrind } from "../../../e2e/support/tools.ts";
import { runtimeFunctions } from "../src/abi.ts";
import { program, runtime } from "./support.ts";

const success = { status: 0, stdout: "", stderr: "" };

describe("memory", () => {
  const memory = program("memory");

  test.for(["mixed_sizes", "foreign_blocks", "repeated_call"])("%s", (scenario) => {
    expect(run(memory, [scenario])).toEqual(success);
  });

  test("the pools lose nothing", () => {
    expect(valgrind(memory, ["mixed_sizes"], { env: { MG_POOL: "1" } })).toEqual(success);
  });

  test("without pools, valgrind sees an overrun of one byte", () => {
    expect(valgrind(memory, ["overrun"]).stderr).toContain("0 bytes after a block of size 40");
  });

  test("memory that cannot be had is reported", () => {
    const stderr = `error: out of memory: cannot allocate ${2n ** 60n} bytes\n`;
    expect(run(memory, ["too_much"])).toEqual({ status: 1, stdout: "", stderr });
  });
});

describe("threads", () => {
  const threads = program("threads");

  test.for(["very_many_tasks", "after_sleeping", "lazy_start", "nested", "several_callers", "after_fork"])(
    "%s",
    (scenario) => expect(run(threads, [scenario], { env: { MG_THREADS: "3" } })).toEqual(success),
  );

  test.for(["1", "2", "7", "1000"])("each task runs once on %s threads", (MG_THREADS) => {
    expect(run(threads, ["each_task_once"], { env: { MG_THREADS } })).toEqual(success);
  });

  test.for(["0", "-1", "two", "2.5"])("MG_THREADS=%s is refused", (MG_THREADS) => {
    const stderr = `error: MG_THREADS must be a whole number from 1 up, not '${MG_THREADS}'\n`;
    expect(run(threads, ["nested"], { env: { MG_THREADS } })).toEqual({ status: 2, stdout: "", stderr });
  });

  test("a program that holds two copies of the runtime uses one", () => {
    const twice = program("threads", [runtime.object, runtime.object]);
    expect(run(twice, ["lazy_start"], { env: { MG_THREADS: "2" } })).toEqual(success);
  });
});

test("unloading the library stops its threads and frees its memory", () => {
  const env = { MG_THREADS: "3", MG_POOL: "1" };
  expect(valgrind(program("unload", []), [runtime.sharedLibrary], { env })).toEqual(success);
});

test("the library exports its interface and nothing else", () => {
  const symbols = output("nm", ["--dynamic", "--defined-only", runtime.sharedLibrary]).match(/(?<= W )\w+/g);
  const allocation = ["alloc", "aligned_alloc", "free"].map((name) => `_mlir_memref_to_llvm_${name}`);
  const forCuda = ["mg_fail_with", "mg_hold_resource", "mg_drop_resource"];
  const runners = /^(_mlir_ciface_)?(print|verifyMemRef|nanoTime|rtclock|memrefCopy)/;
  expect(symbols.filter((name) => !runners.test(name)).sort()).toEqual(
    [...Object.keys(runtimeFunctions), ...allocation, ...forCuda, "mg_call_checked", "mg_release"].sort(),
  );
});

test("a checked call survives a failure on any thread, reports the first task's, and frees all", () => {
  const noMemory = `3 out of memory: cannot allocate ${2n ** 60n} bytes\n`;
  const stdout = `${noMemory}2 here: index 5 is outside an axis of size 5\n${noMemory}`;
  expect(valgrind(program("guard"), [], { env: { MG_THREADS: "3" } })).toEqual({ ...success, stdout });
});
