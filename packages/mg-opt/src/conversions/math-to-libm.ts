import {
  type Builder,
  convert,
  definePass,
  elementTypeOf,
  type FloatType,
  f32,
  f64,
  functionType,
  lowering,
  type OpDefinition,
  type Operation,
  type SymbolTable,
  SymbolTables,
  type Type,
  typesOf,
  unitAttr,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { arith, func, math, vector } from "@mountain-goat/ir-core/dialects";

/** libm's names for `double`. Those for `float` end in `f`. */
const FUNCTIONS: Readonly<Record<string, OpDefinition>> = {
  atan2: math.Atan2,
  ceil: math.Ceil,
  cos: math.Cos,
  erf: math.Erf,
  exp: math.Exp,
  fabs: math.AbsF,
  floor: math.Floor,
  fma: math.Fma,
  log: math.Log,
  log2: math.Log2,
  pow: math.PowF,
  round: math.Round,
  roundeven: math.RoundEven,
  sin: math.Sin,
  sqrt: math.Sqrt,
  tan: math.Tan,
  tanh: math.Tanh,
  trunc: math.Trunc,
};

/** Floats that libm does not have are computed as `float`. */
function callLibm(builder: Builder, symbols: SymbolTable, name: string, operands: readonly Value[]): Value {
  const [{ type }] = operands;
  const wide = type === f64 ? f64 : f32;
  const callee = wide === f64 ? name : `${name}f`;
  const args = operands.map((value) =>
    type === wide ? value : builder.value(arith.ExtF, { in: value, result: wide }),
  );
  if (!symbols.lookup(callee)) {
    const fields = {
      sym_name: callee,
      sym_visibility: "private",
      function_type: functionType(typesOf(args), [wide]),
    } as const;
    const declaration = func.Func.make(builder.location, fields, { "llvm.readnone": unitAttr });
    symbols.insert(declaration, symbols.module.regions[0].entry.first);
  }
  const value = builder.value(func.Call, { callee, args, results: [wide] });
  return type === wide ? value : builder.value(arith.TruncF, { in: value, result: type });
}

const positionsIn = (shape: readonly number[]): number[][] =>
  shape.reduce<number[][]>(
    (outer, size) => outer.flatMap((start) => Array.from({ length: size }, (_, i) => [...start, i])),
    [[]],
  );

function elementByElement(
  builder: Builder,
  type: VectorType,
  operands: readonly Value[],
  compute: (elements: Value[]) => Value,
): Value {
  return positionsIn(type.shape).reduce(
    (whole, position) => {
      const elements = operands.map((operand) => vector.extract(builder, operand, position));
      return vector.insert(builder, compute(elements), whole, position);
    },
    arith.numberConstant(builder, 0, type),
  );
}

/** A scalar, or a vector of known length, of floats no wider than `double`. */
function isInReach(type: Type): boolean {
  const element = elementTypeOf(type) as FloatType;
  return element.width <= 64 && (type === element || (type instanceof VectorType && type.scalableAxes.length === 0));
}

export const convertMathToLibm = definePass({
  name: "convert-math-to-libm",
  summary: "Lowers math ops to calls into C's math library",
  run(module) {
    const tables = new SymbolTables();
    const patterns = Object.entries(FUNCTIONS).map(([name, definition]) =>
      lowering(definition, (view, rewriter) => {
        const { op } = view as { op: Operation };
        const [{ type }] = op.results;
        if (!isInReach(type)) return false;
        const call = (operands: Value[]): Value => callLibm(rewriter, tables.around(op), name, operands);
        return type instanceof VectorType ? elementByElement(rewriter, type, op.operands, call) : call(op.operands);
      }),
    );
    return convert(module, { patterns });
  },
});
