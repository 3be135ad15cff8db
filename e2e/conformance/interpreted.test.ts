// The conformance cases in the interpreter, in this process, after each stage.
import { parsePipeline } from "@mountain-goat/ir-core";
import { describe, expect, test } from "vitest";
import { passesByName } from "../../packages/mg-opt/src/passes.ts";
import { LEVELS } from "../../packages/mg-opt/src/pipelines.ts";
import { LOWERING_FLAGS } from "../../packages/mgc/src/stages.ts";
import { testAll } from "../support/tools.ts";
import { cases, faultsAfter } from "./in-process.ts";

const asStep = (flag) => flag.slice(2).replace(/=(.*)/, "{$1}");
const lowering = parsePipeline(`builtin.module(${LOWERING_FLAGS.map(asStep)})`, passesByName());
const [exact, tuned] = [LEVELS.O0.steps("x86-64-v3"), LEVELS.O2.steps("x86-64-v3")];

const SAMPLE_EVERY = 25;
const sample = (first) => cases.filter((_, i) => testAll || i % SAMPLE_EVERY === first);

describe.for([
  { way: "at stage 1", names: cases, stages: [[]] },
  { way: "at stages 2 and 3 of -O0", names: sample(0), stages: [exact, lowering] },
  { way: "at stages 2 and 3 of -O2", names: sample(1), stages: [tuned, lowering] },
  {
    way: "after each pass of -O2 and of stage 3",
    names: cases.filter((_, i) => i % (testAll ? 5 : 70) === 2),
    stages: [...tuned, ...lowering].map((step) => [step]),
  },
])("$way", ({ names, stages }) => {
  test.for(names)("%s", (name) => expect(faultsAfter(name, stages)).toEqual([]));
});
