import { boolAttr, VectorType } from "@mountain-goat/ir-core";
import { llvm, math } from "@mountain-goat/ir-core/dialects";
import { type Lowering, lower } from "./emitter.ts";
import { carriedAttributes, mapRows, oneToOne, rowByRow } from "./rows.ts";
import { buildLanes, laneOf } from "./vector-shapes.ts";

export const MATH_LOWERINGS: readonly Lowering[] = [
  ...oneToOne([
    [math.AbsF, llvm.FAbs],
    [math.CopySign, llvm.CopySign],
    [math.Floor, llvm.FFloor],
    [math.Ceil, llvm.FCeil],
    [math.Round, llvm.Round],
    [math.RoundEven, llvm.RoundEven],
    [math.Trunc, llvm.FTrunc],
    [math.Fma, llvm.FMA],
    [math.Sqrt, llvm.Sqrt],
    [math.Exp, llvm.Exp],
    [math.Log, llvm.Log],
    [math.Log2, llvm.Log2],
    [math.Sin, llvm.Sin],
    [math.Cos, llvm.Cos],
    [math.PowF, llvm.Pow],
  ]),
  rowByRow(math.AbsI, (e, rows, type) => e.op(llvm.Abs, rows, type, { is_int_min_poison: boolAttr(false) })),
  rowByRow(math.Rsqrt, (e, rows, type, op) => {
    const flags = carriedAttributes(op, llvm.Sqrt);
    return e.op(llvm.FDiv, [e.number(1, type), e.op(llvm.Sqrt, rows, type, flags)], type, flags);
  }),
  // The intrinsic takes one power for all lanes.
  lower(math.FPowI, ({ op, result }, e) => {
    const flags = carriedAttributes(op, llvm.PowI);
    return mapRows(e, e.typeOf(result), e.operands(op.operands), (rows, type) =>
      type instanceof VectorType
        ? buildLanes(e, type, (lane) =>
            e.op(
              llvm.PowI,
              rows.map((row) => laneOf(e, row, lane)),
              type.elementType,
              flags,
            ),
          )
        : e.op(llvm.PowI, rows, type, flags),
    );
  }),
];
