import { attributeOf } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { anyOf, anyType, exactly, optionalValue, sameAs, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { SymbolRefAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import type { SymbolTables } from "../../ir/symbols.ts";
import { i32, i64, index } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import * as builtin from "../builtin/index.ts";
import { anyIndex } from "../common/shaped.ts";
import { ASYNC, Async, dependencies, token } from "./async.ts";
import { Func, KERNEL, Module } from "./kernels.ts";

/** Marks a module whose functions launch kernels. */
export const CONTAINER_MODULE = "gpu.container_module";

const anySize = anyOf(anyIndex, exactly(i32), exactly(i64));
const size = sameAs("gridSizeX", anySize);
const clusterSize = optionalValue(anySize);

const sizes = (keyword: string, name: string, anchor = ""): string =>
  `\`${keyword}\` \`in\` \` \` \`(\` $${name}X${anchor} \`,\` $${name}Y \`,\` $${name}Z \`)\``;

function verifyKernel(
  host: Operation,
  kernel: SymbolRefAttr,
  args: readonly Value[],
  symbols: SymbolTables,
): string | undefined {
  const container = symbols.of(host).lookup(kernel.path[0]);
  if (!container) return `kernel container '${kernel.path[0]}' is undefined`;
  // It may be compiled already, as a `gpu.binary` is.
  if (!container.definition.isRegistered) return undefined;
  if (!Module.is(container)) return `kernel module '${kernel.path[0]}' is undefined`;
  const callee = kernel.path
    .slice(1)
    .reduce<Operation | undefined>((table, name) => table && symbols.of(table).lookup(name), container);
  if (!callee) return `kernel function '${kernel}' is undefined`;
  if (!callee.attributes[KERNEL]) return `kernel function is missing the '${KERNEL}' attribute`;
  // A kernel that has been lowered takes other types than it is given.
  const type = Func.match(callee)?.function_type;
  return type && expectTypes("the kernel's operands", args, type.inputs);
}

export const LaunchFunc = defineOp("gpu.launch_func", {
  summary: "Runs a kernel on a grid of blocks of threads.",
  operands: {
    ...dependencies,
    gridSizeX: anySize,
    gridSizeY: size,
    gridSizeZ: size,
    blockSizeX: size,
    blockSizeY: size,
    blockSizeZ: size,
    clusterSizeX: clusterSize,
    clusterSizeY: clusterSize,
    clusterSizeZ: clusterSize,
    dynamicSharedMemorySize: optionalValue(exactly(i32)),
    kernelOperands: variadic(anyType),
    asyncObject: optionalValue(anyType),
  },
  results: token,
  attributes: { kernel: attributeOf(SymbolRefAttr, "symbol reference attribute") },
  format: [
    ASYNC,
    "(`<` $asyncObject^ `:` type($asyncObject) `>`)? $kernel",
    `(${sizes("clusters", "clusterSize", "^")})?`,
    sizes("blocks", "gridSize"),
    sizes("threads", "blockSize"),
    "custom<SizeType>(type($gridSizeX))",
    "(`dynamic_shared_memory_size` $dynamicSharedMemorySize^)?",
    "custom<Arguments>($kernelOperands) attr-dict",
  ].join(" "),
  directives: {
    Async,
    SizeType: {
      parse(parser, { operands, types }) {
        const type = parser.accept(":") ? parser.type() : index;
        types.gridSizeX = [type];
        for (const name of ["clusterSizeX", "clusterSizeY", "clusterSizeZ"])
          types[name] = operands[name]?.map(() => type);
      },
      print(printer, { gridSizeX: { type } }) {
        if (type !== index) printer.print`: ${type}`;
      },
    },
    Arguments: {
      parse(parser, state) {
        if (!parser.accept("args")) return;
        const args = parser.list("(", ")", () => {
          const reference = parser.operand();
          parser.expect(":");
          return { reference, type: parser.type() };
        });
        state.operands.kernelOperands = args.map(({ reference }) => reference);
        state.types.kernelOperands = args.map(({ type }) => type);
      },
      print(printer, { kernelOperands }) {
        const args = kernelOperands.map((value) => `${printer.spell(value)} : ${printer.show(value.type)}`);
        if (args.length > 0) printer.print`args(${args})`;
      },
    },
  },
  verify({ op, kernel, kernelOperands, clusterSizeX, clusterSizeY, clusterSizeZ }, symbols) {
    let host = op.parentOp;
    while (host && !builtin.Module.is(host)) host = host.parentOp;
    if (!host?.attributes[CONTAINER_MODULE])
      return `expected the closest surrounding module to have the '${CONTAINER_MODULE}' attribute`;
    if ([clusterSizeY, clusterSizeZ].some((each) => each?.type !== clusterSizeX?.type))
      return "expects types of the cluster dimensions must be the same";
    // MLIR checks only a launch that stands directly in a function, and files rely on that.
    return op.parentOp?.parentOp === host ? verifyKernel(host, kernel, kernelOperands, symbols) : undefined;
  },
});
