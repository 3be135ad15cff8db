/** A parameter's type, as MLIR spells it. A `!llvm.ptr` that stands for text is NUL-terminated UTF-8. */
export type AbiType = "index" | "f64" | "!llvm.ptr" | "memref<*xf64>" | "(!llvm.ptr, index, index) -> ()";

export interface RuntimeFunction {
  readonly summary: string;
  readonly parameters: Readonly<Record<string, AbiType>>;
}

/** What generated code may call. None returns a value. */
export const runtimeFunctions = {
  mg_print_tensor: {
    summary: "Adds a tensor to the line being printed. Rank 0 is a scalar.",
    parameters: { tensor: "memref<*xf64>" },
  },
  mg_print_text: {
    summary: "Adds a string to the line being printed.",
    parameters: { text: "!llvm.ptr" },
  },
  mg_print_end: {
    summary: "Ends the line being printed.",
    parameters: {},
  },
  mg_fail: {
    summary: "Reports `LOCATION: error: MESSAGE` after all earlier output, and aborts.",
    parameters: { location: "!llvm.ptr", message: "!llvm.ptr" },
  },
  mg_fail_number: {
    summary: "Reports `LOCATION: error: MESSAGE, but is NUMBER` in the same way.",
    parameters: { location: "!llvm.ptr", message: "!llvm.ptr", number: "f64" },
  },
  mg_fail_index: {
    summary: "Reports, in the same way, that an index is outside an axis.",
    parameters: { location: "!llvm.ptr", index: "index", size: "index" },
  },
  mg_fail_sizes: {
    summary: "Reports `LOCATION: error: MESSAGE (FIRST vs SECOND)` after all earlier output, and aborts.",
    parameters: { location: "!llvm.ptr", message: "!llvm.ptr", first: "index", second: "index" },
  },
  mg_parallel_for: {
    summary: "Calls `body(context, begin, end)` on disjoint ranges that cover `0..tasks`, and waits for them all.",
    parameters: { body: "(!llvm.ptr, index, index) -> ()", context: "!llvm.ptr", tasks: "index" },
  },
} as const satisfies Record<string, RuntimeFunction>;

export type RuntimeFunctionName = keyof typeof runtimeFunctions;
