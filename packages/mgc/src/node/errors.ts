/** The source could not be made into a library. The message is the compiler's own. */
export class CompileError extends Error {
  override readonly name = "CompileError";
}

/** A compiled function stopped, at a failed check or for want of memory. It can be called again. */
export class RunError extends Error {
  override readonly name = "RunError";
}
