import {
  elementTypeOf,
  type IntegerType,
  integerType,
  MemRefType,
  type OpDefinition,
  type Type,
  type Value,
  withElementType,
} from "@mountain-goat/ir-core";
import { arith, llvm } from "@mountain-goat/ir-core/dialects";
import { ROUNDED_DIVISIONS } from "../arith-expand.ts";
import { truncateWithMode } from "../rounding-modes.ts";
import { type Emitter, type Lowering, lower } from "./emitter.ts";
import { carriedAttributes, mapRows, oneToOne, rowByRow } from "./rows.ts";

const DIRECT = oneToOne([
  [arith.AddI, llvm.Add],
  [arith.SubI, llvm.Sub],
  [arith.MulI, llvm.Mul],
  [arith.DivSI, llvm.SDiv],
  [arith.DivUI, llvm.UDiv],
  [arith.RemSI, llvm.SRem],
  [arith.RemUI, llvm.URem],
  [arith.AndI, llvm.And],
  [arith.OrI, llvm.Or],
  [arith.XOrI, llvm.XOr],
  [arith.ShLI, llvm.Shl],
  [arith.ShRSI, llvm.AShr],
  [arith.ShRUI, llvm.LShr],
  [arith.MaxSI, llvm.SMax],
  [arith.MaxUI, llvm.UMax],
  [arith.MinSI, llvm.SMin],
  [arith.MinUI, llvm.UMin],
  [arith.AddF, llvm.FAdd],
  [arith.SubF, llvm.FSub],
  [arith.MulF, llvm.FMul],
  [arith.DivF, llvm.FDiv],
  [arith.RemF, llvm.FRem],
  [arith.NegF, llvm.FNeg],
  [arith.MaximumF, llvm.Maximum],
  [arith.MinimumF, llvm.Minimum],
  [arith.MaxNumF, llvm.MaxNum],
  [arith.MinNumF, llvm.MinNum],
  [arith.ExtSI, llvm.SExt],
  [arith.ExtUI, llvm.ZExt],
  [arith.TruncI, llvm.Trunc],
  [arith.ExtF, llvm.FPExt],
  [arith.SIToFP, llvm.SIToFP],
  [arith.UIToFP, llvm.UIToFP],
  [arith.FPToSI, llvm.FPToSI],
  [arith.FPToUI, llvm.FPToUI],
]);

/** For an op that LLVM has in only some of its forms. */
const only = <View, Named>(
  root: OpDefinition<View, Named>,
  test: (view: View) => boolean,
  { rewrite }: Lowering,
): Lowering => lower(root, (view, e) => test(view) && rewrite(view, e));

const [truncateFloat, bitcast] = oneToOne([
  [arith.TruncF, llvm.FPTrunc],
  [arith.Bitcast, llvm.Bitcast],
]);

const isOnNumbers = (view: { in: Value }): boolean => !(view.in.type instanceof MemRefType);
const widthOf = (type: Type): number => (elementTypeOf(type) as IntegerType).width;

const resize = (from: typeof arith.IndexCast, extend: OpDefinition): Lowering =>
  only(
    from,
    isOnNumbers,
    rowByRow(from, (e, [row], type) =>
      row.type === type ? row : e.op(widthOf(type) < widthOf(row.type) ? llvm.Trunc : extend, [row], type),
    ),
  );

/** Both dialects number their predicates alike. */
const compare = (from: OpDefinition, to: OpDefinition): Lowering =>
  rowByRow(from, (e, rows, type, op) =>
    e.op(to, rows, type, { ...carriedAttributes(op, to), predicate: op.attributes.predicate }),
  );

function wideProduct(e: Emitter, rows: Value[], extend: OpDefinition): Value[] {
  const [{ type }] = rows;
  const wide = withElementType(type, integerType(2 * widthOf(type)));
  const product = e.op(
    llvm.Mul,
    rows.map((row) => e.op(extend, [row], wide)),
  );
  const low = e.op(llvm.Trunc, [product], type);
  return [low, e.op(llvm.Trunc, [e.op(llvm.LShr, [product, e.number(widthOf(type), wide)])], type)];
}

function addWithCarry(e: Emitter, [a, b]: Value[]): Value[] {
  const both = e.builder.value(llvm.UAddWithOverflow, { a, b });
  return [e.extract(both, [0]), e.extract(both, [1])];
}

const twoResults = (from: OpDefinition, compute: (e: Emitter, rows: Value[]) => Value[]): Lowering =>
  lower(from, (_, e) => {
    const operands = e.operands(e.source.operands);
    if (!(operands[0].type instanceof llvm.ArrayType)) return compute(e, operands);
    return e.source.results.map((result, i) => mapRows(e, e.typeOf(result), operands, (rows) => compute(e, rows)[i]));
  });

export const ARITH_LOWERINGS: readonly Lowering[] = [
  ...DIRECT,
  lower(
    arith.Constant,
    ({ value, result }, e) => llvm.fitsType(value, e.typeOf(result)) && e.constant(value, e.typeOf(result)),
  ),
  lower(arith.TruncF, (view, e) =>
    (view.roundingmode ?? "to_nearest_even") === "to_nearest_even"
      ? truncateFloat.rewrite(view, e)
      : truncateWithMode(e.builder, view),
  ),
  only(arith.Bitcast, isOnNumbers, bitcast),
  resize(arith.IndexCast, llvm.SExt),
  resize(arith.IndexCastUI, llvm.ZExt),
  compare(arith.CmpI, llvm.ICmp),
  compare(arith.CmpF, llvm.FCmp),
  lower(arith.Select, ({ op, result }, e) => {
    const operands = e.operands(op.operands);
    const select = (values: Value[], type: Type): Value =>
      e.op(llvm.Select, values, type, carriedAttributes(op, llvm.Select));
    const isByRow = operands[0].type instanceof llvm.ArrayType;
    return isByRow ? mapRows(e, e.typeOf(result), operands, select) : select(operands, e.typeOf(result));
  }),
  twoResults(arith.AddUIExtended, addWithCarry),
  twoResults(arith.MulSIExtended, (e, rows) => wideProduct(e, rows, llvm.SExt)),
  twoResults(arith.MulUIExtended, (e, rows) => wideProduct(e, rows, llvm.ZExt)),
  // MLIR 19 leaves these three to another pass. MLIR 21 lowers them here.
  ...ROUNDED_DIVISIONS.map(([from, divide]) => lower(from, ({ lhs, rhs }, e) => divide(e.builder, lhs, rhs))),
];
