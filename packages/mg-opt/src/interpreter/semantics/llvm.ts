import type { Operation, OpView, Type } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { zeroOf } from "../constants.ts";
import { FLOAT_COMPARISONS, FLOAT_RULES, LIBM } from "../floats.ts";
import { BIT_COUNTS, INTEGER_RULES, integerComparison, truth, unsigned, wrapping } from "../integers.ts";
import { NULL, type Pointer } from "../memory.ts";
import { family, named, on, type Semantics, type Table, type Translator } from "../translator.ts";
import { type Datum, Fault, type Integer, mustBeSet } from "../values.ts";
import { branchByCase, branchIf, callByName, callIndirectly, jump, returning } from "./control.ts";
import {
  absolute,
  bitcast,
  CASTS,
  constant,
  fma,
  identity,
  integerPower,
  lanewise,
  lifted,
  onFloats,
  onIntegers,
  reduceLanes,
  scalarTypeOf,
  select,
} from "./lanewise.ts";
import { extractLanes, insertLanes, pickLanes } from "./vector.ts";

type Renamed<Rules> = Readonly<Record<string, keyof Rules>>;

const INTEGER_OPS: Renamed<typeof INTEGER_RULES> = {
  ...{ add: "addi", sub: "subi", mul: "muli", sdiv: "divsi", udiv: "divui", srem: "remsi", urem: "remui" },
  ...{ and: "andi", or: "ori", xor: "xori", shl: "shli", lshr: "shrui", ashr: "shrsi" },
  ...{ "intr.smax": "maxsi", "intr.smin": "minsi", "intr.umax": "maxui", "intr.umin": "minui" },
};

const FLOAT_OPS: Renamed<typeof FLOAT_RULES> = {
  ...{ fadd: "addf", fsub: "subf", fmul: "mulf", fdiv: "divf", frem: "remf", fneg: "negf" },
  ...{ "intr.maximum": "maximumf", "intr.minimum": "minimumf", "intr.maxnum": "maxnumf", "intr.minnum": "minnumf" },
};

const REDUCTIONS = {
  ...{ add: "addi", mul: "muli", and: "andi", or: "ori", xor: "xori", fadd: "addf", fmul: "mulf" },
  ...{ smax: "maxsi", smin: "minsi", umax: "maxui", umin: "minui" },
  ...{ fmax: "maxnumf", fmin: "minnumf", fmaximum: "maximumf", fminimum: "minimumf" },
};

const OVERFLOWING: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  "add.with.overflow": (a, b) => a + b,
  "sub.with.overflow": (a, b) => a - b,
  "mul.with.overflow": (a, b) => a * b,
};

const withOverflow =
  (isSigned: boolean) =>
  (compute: (a: bigint, b: bigint) => bigint): Semantics =>
  ({ operands }, t) => {
    const [{ type }, { width }] = [operands[0], scalarTypeOf(operands[0])];
    const wrap = wrapping(width);
    const widen = (value: Integer): bigint => BigInt(isSigned ? value : unsigned(value, width));
    const exact = (a: Integer, b: Integer): bigint => compute(widen(a), widen(b));
    const low = lifted((a, b) => wrap(exact(a, b)), type, 2);
    const overflows = lifted((a, b) => truth(widen(wrap(exact(a, b))) !== exact(a, b)), type, 2);
    t.apply(operands, (a, b) => [low(a, b), overflows(a, b)]);
  };

const zero: Semantics = ({ results: [result] }, t) => t.constant(result, zeroOf(result.type));

const isPointer = (type: Type): boolean => type instanceof llvm.PointerType;

function expectNoPointerLanes({ operands, results }: Operation): void {
  if ([...operands, ...results].some(({ type }) => type instanceof llvm.PointerVectorType))
    throw new Fault("the interpreter has no arithmetic on vectors of pointers");
}

function elementPointer(view: OpView<typeof llvm.GEP>, t: Translator): void {
  expectNoPointerLanes(view.op);
  const { layouts } = t.machine;
  const [places, scales]: number[][] = [[], []];
  let [type, fixed] = [view.elem_type, 0];
  for (const [depth, index] of llvm.indicesOf(view).entries()) {
    if (depth > 0 && type instanceof llvm.StructType) {
      fixed += layouts.of(type).offsets?.[index as number] ?? 0;
      type = type.fields[index as number];
      continue;
    }
    if (depth > 0) type = (type as llvm.ArrayType).elementType;
    places.push(t.slot(index));
    scales.push(layouts.of(type).size);
  }
  const [base, to] = t.slots([view.base, view.result]);
  t.step((slots) => {
    let bytes = fixed;
    for (let i = 0; i < places.length; i++) bytes += Number(slots[places[i]]) * scales[i];
    slots[to] = slots[base].plus(bytes);
  });
}

function replaced(container: Datum[], position: readonly number[], depth: number, member: Datum): Datum[] {
  const copy = container.slice();
  const place = position[depth];
  copy[place] = depth + 1 < position.length ? replaced(container[place], position, depth + 1, member) : member;
  return copy;
}

const copyBytes: Semantics = (op, t) =>
  t.apply(op.operands, (to, from, length) => t.machine.memory.copy(to, from, Number(unsigned(length, 64)), op));

const laneOf = (t: Translator, { type }: { type: Type }) =>
  t.machine.layouts.of(llvm.lanesOf(type)?.elementType ?? type);

const INTRINSICS = new Set(llvm.dialect.ops.map(({ name }) => name));

export const LLVM: Table = [
  ...family("llvm.", INTEGER_OPS, (name) => onIntegers(INTEGER_RULES[name])),
  ...family("llvm.", FLOAT_OPS, (name) => onFloats(FLOAT_RULES[name])),
  ...family("llvm.intr.", LIBM, onFloats).filter(([name]) => INTRINSICS.has(name)),
  ...family("llvm.intr.", BIT_COUNTS, (count) =>
    lanewise(({ width }) => {
      const wrap = wrapping(width);
      return (value) => wrap(count(value, width));
    }),
  ),
  ...family("llvm.intr.s", OVERFLOWING, withOverflow(true)),
  ...family("llvm.intr.u", OVERFLOWING, withOverflow(false)),
  ...family("llvm.intr.vector.reduce.", REDUCTIONS, (name) => (op, t) => {
    const [lanes, start] = op.operands.reverse();
    reduceLanes(t, name, lanes, start);
  }),
  ...named("llvm.", {
    ...{ "mlir.constant": constant, "mlir.undef": zero, "mlir.poison": zero, "mlir.zero": zero },
    ...{ br: jump, cond_br: branchIf, switch: branchByCase, return: returning },
    ...{ select, freeze: identity, addrspacecast: identity },
    ...{ trunc: CASTS.signed, sext: CASTS.signed, zext: CASTS.unsigned, fpext: CASTS.float, fptrunc: CASTS.float },
    ...{ sitofp: CASTS.signedToFloat, uitofp: CASTS.unsignedToFloat },
    ...{ fptosi: CASTS.floatToInteger, fptoui: CASTS.floatToInteger },
    ...{ "intr.fma": fma, "intr.fmuladd": fma, "intr.abs": absolute },
    ...{ "intr.memcpy": copyBytes, "intr.memmove": copyBytes },
    bitcast: (op, t) => (llvm.pointerLike.accepts(op.results[0].type) ? identity : bitcast)(op, t),
    fcmp: lanewise((_, __, op) => FLOAT_COMPARISONS[llvm.FCmp.view(op).predicate.replace("_", "")]),
  }),
  on(llvm.PowI, ({ op, val }, t) => {
    const power = integerPower(scalarTypeOf(val));
    t.apply(op.operands, (base, exponent) => lifted((lane) => power(lane, exponent), val.type, 1)(base));
  }),
  on(llvm.ICmp, ({ op, predicate, lhs, result }, t) => {
    expectNoPointerLanes(op);
    const compare = integerComparison(predicate, isPointer(lhs.type) ? 64 : scalarTypeOf(lhs).width);
    t.apply(
      op.operands,
      isPointer(lhs.type) ? (a, b) => compare(a.address, b.address) : lifted(compare, result.type, 2),
    );
  }),
  on(llvm.PtrToInt, ({ op, result }, t) => {
    expectNoPointerLanes(op);
    const wrap = wrapping(scalarTypeOf(result).width);
    t.apply(op.operands, ({ address }: Pointer) => wrap(address));
  }),
  on(llvm.IntToPtr, ({ op }, t) => {
    expectNoPointerLanes(op);
    t.apply(op.operands, (address) => t.machine.memory.pointerAt(Number(address)));
  }),
  on(llvm.Call, ({ op, callee }, t) => (callee === undefined ? callIndirectly(op, t) : callByName(op, t, callee))),
  on(llvm.Unreachable, (_, t) =>
    t.exit(() => {
      throw new Fault("control reaches 'llvm.unreachable'");
    }),
  ),
  on(llvm.AddressOf, ({ op, global_name, result }, t) =>
    t.constant(result, t.machine.addressOf(t.machine.symbol(op, global_name))),
  ),
  on(llvm.ExtractValue, ({ container, position }, t) =>
    t.apply([container], (whole) => {
      let member = whole;
      for (let depth = 0; depth < position.length; depth++) member = member[position[depth]];
      return mustBeSet(member);
    }),
  ),
  on(llvm.InsertValue, ({ op, position }, t) =>
    t.apply(op.operands, (whole, member) => replaced(whole, position, 0, member)),
  ),
  on(llvm.ExtractElement, ({ op, vector, position }, t) => {
    expectNoPointerLanes(op);
    extractLanes(op, t, vector, [position]);
  }),
  on(llvm.InsertElement, ({ op, vector, value, position }, t) => {
    expectNoPointerLanes(op);
    insertLanes(t, value, vector, [position]);
  }),
  on(llvm.ShuffleVector, ({ op, mask }, t) => pickLanes(op, t, mask)),
  on(llvm.GEP, elementPointer),
  on(llvm.Alloca, ({ op, arraySize, elem_type, result }, t) => {
    const [count, { size }] = [t.slot(arraySize), t.machine.layouts.of(elem_type)];
    t.define(result, (slots, thread) => thread.allocateOnStack(Number(slots[count]) * size, op));
  }),
  on(llvm.StackSave, ({ result }, t) => t.define(result, (_, thread) => NULL.plus(thread.stackDepth))),
  on(llvm.StackRestore, ({ op, ptr }, t) => {
    const saved = t.slot(ptr);
    t.step((slots, thread) => thread.unwindStack(slots[saved].address, op));
  }),
  on(llvm.Load, ({ op, addr, result }, t) => {
    const { layouts } = t.machine;
    const layout = layouts.of(result.type);
    t.apply([addr], ({ block, offset }: Pointer) => layouts.load(layout, block, offset, op));
  }),
  on(llvm.Store, ({ op, value }, t) => {
    const { layouts } = t.machine;
    const layout = layouts.of(value.type);
    t.apply(op.operands, (datum, { block, offset }: Pointer) => layouts.store(layout, block, offset, datum, op));
  }),
  on(llvm.MaskedLoad, ({ op, result }, t) => {
    const [lane, poison] = [laneOf(t, result), zeroOf(result.type)];
    t.apply(op.operands, (start, mask, others = poison) => t.machine.layouts.loadMasked(lane, start, mask, others, op));
  }),
  on(llvm.MaskedStore, ({ op, value }, t) => {
    const lane = laneOf(t, value);
    t.apply(op.operands, (lanes, start, mask) => t.machine.layouts.storeMasked(lane, start, mask, lanes, op));
  }),
  on(llvm.Memset, ({ op }, t) =>
    t.apply(
      op.operands,
      (to, byte, length) => void t.machine.memory.overwrite(to, Number(unsigned(length, 64)), op).fill(byte),
    ),
  ),
  // A hint, which may name any address.
  on(llvm.Prefetch, () => {}),
];
