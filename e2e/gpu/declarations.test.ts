// The stand-in and the runtime each declare the driver for themselves. Both must agree with cuda.h.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { cudaHeaders } from "../support/stand-in.ts";
import { output, root, run, tempFolder } from "../support/tools.ts";
import { buildStandIn, compilerArguments } from "./stand-in/build.js";

const runtime = join(root, "packages/runtime/cuda");
const header = readFileSync(join(runtime, "driver.h"), "utf8");

const exported = (library) => output("nm", ["-D", "--defined-only", library]).match(/\w+$/gm).sort();
const symbols = exported(join(buildStandIn(), "libcuda.so.1"));

test("the stand-in has exactly the calls that the runtime looks for", () => {
  expect(symbols).toEqual(header.match(/(?<=CALL\()\w+/g).sort());
});

describe("cuda.h", () => {
  beforeEach(({ skip }) => skip(!cudaHeaders, "CUDA is not installed, so there is no cuda.h to check against"));

  test("has the stand-in's signatures, constants and versioned names", () => {
    const folder = tempFolder();
    const withHeader = ["-DWITH_CUDA_H", `-I${cudaHeaders}`, "-Werror=missing-prototypes", "-O0"];
    output("gcc", [...compilerArguments(folder), ...withHeader, "-o", join(folder, "checked.so")]);
    expect(exported(join(folder, "checked.so"))).toEqual(symbols);
  });

  test("has the runtime's signatures and constants", () => {
    const theirs = (name) => name.replace(/^MG_CU_(?=SUCCESS|ERROR)/, "CUDA_").replace(/^MG_/, "");
    const constants = header.match(/MG_CU_\w+(?= =)/g).map((name) => `static_assert(+${name} == +${theirs(name)});`);
    const stdin = ['#include "declarations.cpp"', ...constants].join("\n");
    const folders = [runtime, cudaHeaders, import.meta.dirname].map((folder) => `-I${folder}`);
    const flags = ["-x", "c++", "-std=c++20", "-nostdinc++", "-fsyntax-only", "-w"];
    expect(run("clang-18", [...flags, ...folders, "-"], { stdin })).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});
