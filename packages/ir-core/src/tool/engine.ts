/** New flags void the bytecode of the modules that Node has yet to load, which a shorter input would not repay. */
const LEAST_LENGTH = 8192;
/** From here on a stage runs long enough to gain from optimising its code as soon as V8 likes. */
const LONG_LENGTH = 400_000;

/**
 * A stage lives for about a second and keeps nearly all that it allocates. By default V8 spends a third of that
 * optimising code that is about to end, and collecting garbage that is not there.
 */
export function tuneEngineFor(input: string): void {
  if (input.length < LEAST_LENGTH) return;
  // Later engines have other names for this, and a tier of their own for short work.
  const patience =
    input.length < LONG_LENGTH && process.versions.v8.startsWith("11.") ? "--interrupt-budget=1000000" : "";
  process
    .getBuiltinModule("node:v8")
    .setFlagsFromString(
      `--no-turbo-inlining --semi-space-growth-factor=16 --heap-growing-percent=300 --no-parallel-scavenge ${patience}`,
    );
}
