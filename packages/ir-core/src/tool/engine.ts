/** New flags void the bytecode of the modules that Node has yet to load, which a shorter input would not repay. */
const LEAST_LENGTH = 8192;
/** From here on a stage runs long enough to gain from optimising its code as soon as V8 likes. */
const LONG_LENGTH = 400_000;

/** A stage keeps nearly all that it allocates, so by default V8 looks for garbage that is not there. */
const HEAP_FLAGS = "--semi-space-growth-factor=16 --heap-growing-percent=300 --no-parallel-scavenge";

/** Optimised code has to repay its making within a second or so, which it does not if much is inlined. */
function compilerFlags(length: number): string {
  if (length >= LONG_LENGTH) return "--max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=200";
  // Later engines have other names for this, and a tier of their own for short work.
  const patience = process.versions.v8.startsWith("11.") ? "--interrupt-budget=1000000" : "";
  return `--no-turbo-inlining ${patience}`;
}

export function tuneEngineFor({ length }: string): void {
  if (length >= LEAST_LENGTH)
    process.getBuiltinModule("node:v8").setFlagsFromString(`${HEAP_FLAGS} ${compilerFlags(length)}`);
}
