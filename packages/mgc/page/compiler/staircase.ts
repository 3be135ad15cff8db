// Takes a program through stages 1 to 4 a pass at a time, and sends each step as soon as it is known.
import { printOp, runPasses } from "@mountain-goat/ir-core";
import { translateToLLVMIR } from "@mountain-goat/mg-translate";
import type { Listing, Program, Send } from "../messages.ts";
import { graphsOf } from "./dataflow.ts";
import { contextOf, moduleOf } from "./front.ts";
import { lineFinder, listingOf } from "./listing.ts";
import { stepsIn } from "./pass-lists.ts";

export function climb(program: Program, send: Send): void {
  const context = contextOf(program, send);
  const module = moduleOf(program, context);
  const stages = [stepsIn(program, "stageTwo"), stepsIn(program, "stageThree")];
  const linesOf = lineFinder(program.file);
  const list = (): Listing => listingOf((mark) => printOp(module, { mark }), linesOf);
  const draw = (): void => send({ kind: "graphs", graphs: graphsOf(module, linesOf) });
  const uses = new Map<string, number>();
  let [passes, lastText] = [0, ""];

  function take(stage: number, name: string, summary: string, work: () => Listing): void {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    const step = { key: `${name} ${use}`, stage, name, summary, passes };
    try {
      const listing = work();
      send({ kind: "snapshot", snapshot: listing.text === lastText ? step : { ...step, listing } });
      lastText = listing.text;
    } catch (error) {
      send({ kind: "snapshot", snapshot: { ...step, hasFailed: true } });
      throw error;
    }
  }

  if (program.language === "mg") take(1, "mgfront", "The program as written, one op for each operation", list);
  else take(1, "input", "The module as read", list);
  draw();
  for (const [i, steps] of stages.entries()) {
    for (const step of steps) {
      passes++;
      take(i + 2, step.pass.name, step.pass.summary, () => {
        runPasses(module, [step], context);
        return list();
      });
      if (step.pass.name === "mg-fuse") draw();
    }
  }
  take(4, "mg-translate", "LLVM IR, as clang reads it", () =>
    listingOf((mark) => translateToLLVMIR(module, mark), linesOf),
  );
}
