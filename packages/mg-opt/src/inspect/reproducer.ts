// MLIR's reproducer: a module, and in its resources the passes to run on it.
import {
  describePipeline,
  extrasAround,
  fail,
  type Operation,
  printOp,
  quote,
  type Registry,
  runPasses,
  type Step,
  utf8Bytes,
  utf8Text,
} from "@mountain-goat/ir-core";

const [SECTION, OWNER] = ["external_resources", "mlir_reproducer"];

/** A second run has nothing new to say. */
const quietly = (registry: Registry) => ({ registry, report: (): void => {}, log: (): void => {} });

/** The first step that fails when each one's result is verified. */
export function firstToFail(module: Operation, steps: readonly Step[], registry: Registry): number | undefined {
  for (const [place, step] of steps.entries()) {
    try {
      runPasses(module, [step], quietly(registry));
    } catch {
      return place;
    }
  }
  return undefined;
}

/** Takes a fresh copy of the input up to the step at `place`: nothing has to be saved while all goes well. */
export function reproducerText(module: Operation, steps: readonly Step[], place: number, registry: Registry): string {
  runPasses(module, steps.slice(0, place), { ...quietly(registry), verifyEach: false });
  const { resources } = extrasAround(module);
  const pipeline = quote(utf8Bytes(describePipeline([steps[place]])));
  const entries = new Map(Object.entries({ pipeline, disable_threading: "false", verify_each: "true" }));
  resources.set(SECTION, (resources.get(SECTION) ?? new Map()).set(OWNER, entries));
  return printOp(module, { debugInfo: true });
}

/** Takes the settings out of a reproducer, and leaves the module. */
export function takeReproducer(module: Operation): { pipeline: string; verifyEach: boolean } {
  const section = extrasAround(module).resources.get(SECTION);
  const entries = section?.get(OWNER);
  const quoted = entries?.get("pipeline") ?? fail(module.location, `expected an '${OWNER}' resource with a pipeline`);
  section?.delete(OWNER);
  const bytes = quoted
    .slice(1, -1)
    .replace(/\\([\dA-F]{2}|\\)/g, (_, code) =>
      code === "\\" ? code : String.fromCharCode(Number.parseInt(code, 16)),
    );
  return { pipeline: utf8Text(bytes), verifyEach: entries?.get("verify_each") !== "false" };
}
