/** A parameter's type, as MLIR spells it. A `!llvm.ptr` that stands for text is NUL-terminated UTF-8. */
export type AbiType =
  "index" | "f64" | "!llvm.ptr" | "memref<*xf64>" | "memref<*xindex>" | "(!llvm.ptr, index, index) -> ()";

export interface RuntimeFunction {
  readonly summary: string;
  readonly parameters: Readonly<Record<string, AbiType>>;
  readonly result?: AbiType;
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
  mg_fail_memory: {
    summary: "Reports that a tensor has too many elements for any memory, and exits with status 1.",
    parameters: { location: "!llvm.ptr", elements: "f64" },
  },
  mg_declare_input: {
    summary:
      "Adds an input to the table of arguments: a number if its rank is 0, else a path. An empty fallback is none.",
    parameters: { name: "!llvm.ptr", type: "!llvm.ptr", rank: "index", fallback: "!llvm.ptr" },
  },
  mg_declare_output: {
    summary: "Adds an output to the table of arguments.",
    parameters: { name: "!llvm.ptr" },
  },
  mg_parse_arguments: {
    summary: "Matches the command line to the table. Exits with the usage: status 0 for `--help`, 2 for a mistake.",
    parameters: {},
  },
  mg_read_number: {
    summary: "Stores a scalar input in a memref of rank 0.",
    parameters: { name: "!llvm.ptr", scalar: "memref<*xf64>" },
  },
  mg_open_input: {
    summary:
      "Opens an input's file, and replaces a list of wanted sizes by the data's, or exits with status 1. -1 wants any size, and -2 - K that of axis K.",
    parameters: { name: "!llvm.ptr", sizes: "memref<*xindex>" },
  },
  mg_read_input: {
    summary: "Fills a dense tensor, of the sizes that `mg_open_input` has just given, with that file's data.",
    parameters: { tensor: "memref<*xf64>" },
  },
  mg_write_output: {
    summary: "Writes a dense tensor to an output's path, or prints its name and the tensor if it has none.",
    parameters: { name: "!llvm.ptr", tensor: "memref<*xf64>" },
  },
  mg_profile_start: {
    summary: "Starts a profile. The text has a line of headings, and then a line that names each row.",
    parameters: { labels: "!llvm.ptr" },
  },
  mg_profile_enter: {
    summary: "Starts the clock for one call. Calls do not nest.",
    parameters: {},
  },
  mg_profile_leave: {
    summary: "Stops that clock, and adds the call and its work to a row.",
    parameters: { row: "index", flops: "index", bytes: "index" },
  },
  mg_profile_report: {
    summary: "Ends the profile, and prints its rows on standard error, the slowest first.",
    parameters: {},
  },
  mg_parallel_for: {
    summary: "Calls `body(context, begin, end)` on disjoint ranges that cover `0..tasks`, and waits for them all.",
    parameters: { body: "(!llvm.ptr, index, index) -> ()", context: "!llvm.ptr", tasks: "index" },
  },
} as const satisfies Record<string, RuntimeFunction>;

export type RuntimeFunctionName = keyof typeof runtimeFunctions;

/** What the host half of a program for a GPU may call. Only native code has them: `mg-run` runs the `gpu` ops themselves. */
export const cudaFunctions = {
  mg_cuda_alloc: {
    summary: "Takes memory on the device. Gives a record on the host, whose first word is the device's address.",
    parameters: { bytes: "index" },
    result: "!llvm.ptr",
  },
  mg_cuda_free: {
    summary: "Gives back the memory of such a record. Work that has been started may still use it.",
    parameters: { record: "!llvm.ptr" },
  },
  mg_cuda_copy: {
    summary: "Copies to, from or within the device, after all earlier work.",
    parameters: { to: "!llvm.ptr", from: "!llvm.ptr", bytes: "index" },
  },
  mg_cuda_function: {
    summary: "Finds a kernel in the PTX, which is loaded if need be. The two caches are words that start as null.",
    parameters: { functionCache: "!llvm.ptr", moduleCache: "!llvm.ptr", ptx: "!llvm.ptr", name: "!llvm.ptr" },
    result: "!llvm.ptr",
  },
  mg_cuda_launch: {
    summary:
      "Starts a kernel. `sizes` are the grid's three, the block's three, and the bytes of dynamic shared memory.",
    parameters: { function: "!llvm.ptr", sizes: "!llvm.ptr", parameterAddresses: "!llvm.ptr" },
  },
} as const satisfies Record<string, RuntimeFunction>;

export type CudaFunctionName = keyof typeof cudaFunctions;
