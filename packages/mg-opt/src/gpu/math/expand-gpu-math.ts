// A device has no C library. Each function that it lacks is written once for each `gpu.module`, and LLVM inlines it.
import {
  Builder,
  definePass,
  FloatType,
  f64,
  i64,
  integerAttr,
  type OpDefinition,
  type Operation,
  SymbolTable,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, gpu, math } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../../emit/emitter.ts";
import type { Float, FloatMath } from "../../emit/float-math.ts";
import { SelectingFloatMath } from "../../kernels/extremes.ts";
import { erf, exp, log, type MathEmitter, tanh } from "../../kernels/vector-math.ts";
import { cos, sin } from "../../kernels/vector-trig.ts";
import { addOwnFunction, keepOutOfLine } from "../../tensors/seal-symbols.ts";
import { atan2 } from "./atan2.ts";
import { sineOfLarge } from "./large-angles.ts";
import { power } from "./power.ts";
import { remainder } from "./remainder.ts";

type Expansion = (e: DeviceMath, ...operands: Value[]) => Value;

/** The functions that have been written into one `gpu.module`. */
interface Library {
  readonly symbols: SymbolTable;
  readonly names: Map<Expansion, string>;
}

class DeviceMath extends Emitter implements MathEmitter {
  /** LLVM 18 turns its own maximum of doubles into `max.NaN.f64`, which PTX does not have. */
  override readonly float: FloatMath = new SelectingFloatMath(this);

  constructor(
    builder: Builder,
    private readonly library: Library,
    /** The op that is being expanded. */
    private readonly user: Operation,
  ) {
    super(builder);
  }

  multiplyAdd(a: Value, b: Float, c: Float): Value {
    return this.float.fma(a, b, c);
  }

  /** Calls the function whose body `expand` writes. */
  call(stem: string, expand: Expansion, args: readonly Value[], { isRare = false } = {}): Value {
    const { library, user } = this;
    let callee = library.names.get(expand);
    if (callee === undefined) {
      const { op, name, body } = addOwnFunction(library.symbols, stem, user, typesOf(args), [f64]);
      if (isRare) keepOutOfLine(op);
      const e = new DeviceMath(this.builder.at(body), library, user);
      e.create(func.Return, { values: [expand(e, ...body.arguments)] });
      library.names.set(expand, name);
      callee = name;
    }
    return this.value(func.Call, { callee, args, results: [f64] });
  }
}

function largeAngle(e: DeviceMath, x: Value, turns: bigint): Value {
  const args = [e.float.apply(math.AbsF, x), e.value(arith.Constant, { value: integerAttr(turns, i64) })];
  return e.call("sine_of_large", sineOfLarge, args, { isRare: true });
}

const sine: Expansion = (e, x) =>
  sin(e, x, () => e.float.mul(largeAngle(e, x, 0n), e.float.binary(math.CopySign, 1, x)));
const cosine: Expansion = (e, x) => cos(e, x, () => largeAngle(e, x, 1n));

const called =
  (stem: string, expand: Expansion): Expansion =>
  (e, ...operands) =>
    e.call(stem, expand, operands);

const EXPANSIONS = new Map<OpDefinition, Expansion>([
  [math.Exp, called("exp", exp)],
  [math.Log, called("log", log)],
  [math.Tanh, called("tanh", tanh)],
  [math.Erf, called("erf", erf)],
  [math.Sin, called("sin", sine)],
  [math.Cos, called("cos", cosine)],
  [math.PowF, called("pow", power)],
  [math.Atan2, called("atan2", atan2)],
  [arith.RemF, called("fmod", remainder)],
  [arith.MaximumF, (e, a, b) => e.float.maximum(a, b)],
  [arith.MinimumF, (e, a, b) => e.float.minimum(a, b)],
]);

/** A narrower float is computed as a double. */
function expandOp(op: Operation, library: Library): void {
  const expand = EXPANSIONS.get(op.definition);
  const type = op.results[0]?.type;
  if (!expand || !(type instanceof FloatType) || type.width > f64.width) return;
  const e = new DeviceMath(Builder.before(op), library, op);
  const operands = op.operands.map((value) => (type === f64 ? value : e.value(arith.ExtF, { in: value, result: f64 })));
  const wide = expand(e, ...operands);
  op.results[0].replaceUsesWith(type === f64 ? wide : e.value(arith.TruncF, { in: wide, result: type }));
  op.erase();
}

function opsIn(root: Operation, isWanted: (op: Operation) => boolean): Operation[] {
  const ops: Operation[] = [];
  root.walk((op) => {
    if (isWanted(op)) ops.push(op);
  });
  return ops;
}

export const expandGpuMathPass = definePass({
  name: "mg-expand-gpu-math",
  summary: "Write out, in each gpu.module, the math functions that a device has no instruction for",
  run(root) {
    for (const module of opsIn(root, (op) => gpu.Module.is(op))) {
      const library = { symbols: new SymbolTable(module), names: new Map<Expansion, string>() };
      for (const op of opsIn(module, ({ definition }) => EXPANSIONS.has(definition))) expandOp(op, library);
    }
  },
});
