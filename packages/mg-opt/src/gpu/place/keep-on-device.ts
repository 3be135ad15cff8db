import {
  type Block,
  Builder,
  blockOf,
  definePass,
  eraseDeadOps,
  failOp,
  functionType,
  MemRefType,
  type Operation,
  SymbolTable,
  symbolNameOf,
  typesOf,
  type Use,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../../emit/arithmetic.ts";
import { escapingSymbols } from "../../memory/plan-memory.ts";
import { resize } from "../../tensors/build.ts";
import { checkSizes } from "../../tensors/check-sizes.ts";
import { isSealed } from "../../tensors/seal-symbols.ts";
import { blocksOf, rankOf, tensorFunctions } from "../../tensors/tensor-code.ts";
import { reduceChecks } from "./device-checks.ts";
import { DeviceScalars, isScalar, outermostLoop, takesEitherForm } from "./device-scalars.ts";

/** What a scalar is on the device. */
const CELL = mg.tensorOf([1]);

const onesLike = (value: Value): number[] => (value as mg.Tensor).type.shape.map(() => 1);

const upload = (b: Builder, input: Value): Value => b.value(mg.Broadcast, { input, result: CELL });

/** Makes the reading of one element a slice, so that the host never touches a larger buffer. */
function sliceElement(op: Operation): void {
  const [input, ...offsets] = op.operands;
  if (rankOf(input) === 0 || mg.Constant.is(input.definingOp)) return;
  const b = Builder.before(op);
  const part = b.value(mg.Slice, { input, offsets, sizes: [], result: mg.tensorOf(onesLike(input)) });
  const scalar = resize(b, mg.Reshape, part, []);
  for (const user of op.results[0].users) if (mg.Read.is(user)) user.replaceWith([scalar]);
  op.setOperands([scalar]);
}

/** Copies scalars to the host: beside their first user, so not when its branch is not taken, but ahead of its loops. */
class Downloads {
  private readonly known = new Map<Value, Map<Block, Value>>();

  of(cell: Value, user: Operation): Value {
    const copies = this.known.get(cell) ?? new Map<Block, Value>();
    this.known.set(cell, copies);
    for (let op: Operation | undefined = user; op?.block; op = op.parentOp) {
      const copy = copies.get(op.block);
      if (copy) return copy;
    }
    const anchor = outermostLoop(user, [cell]);
    const b = Builder.before(anchor);
    const buffer = b.value(tensor.Extract, { tensor: cell, indices: [arith.indexConstant(b, 0)] });
    const copy = b.value(mg.Read, { buffer, result: mg.scalarType });
    copies.set(blockOf(anchor), copy);
    return copy;
  }
}

/** The cell, stretched to go with the other operands of an elementwise op. */
function stretch(cell: Value, op: Operation, scalars: DeviceScalars): Value {
  const model = op.operands.find((operand) => rankOf(operand) > 0 && !scalars.values.has(operand)) as mg.Tensor;
  return model.type === CELL ? cell : resize(Builder.before(op), mg.Broadcast, cell, mg.extentsOf(model));
}

/** What an operand that was a scalar must be, now that those on the device are cells. */
function adapt(use: Use, scalars: DeviceScalars, downloads: Downloads): Value {
  const { owner: op, value } = use;
  const [b, isCell, [result]] = [Builder.before(op), scalars.values.has(value), op.results];
  if (mg.Update.is(op)) return resize(b, mg.Broadcast, value, onesLike(result));
  if (scalars.isWantedOnDevice(use)) return isCell ? value : upload(b, value);
  if (!takesEitherForm(op) || isScalar(result)) return isCell ? downloads.of(value, op) : value;
  if (!isCell) return mg.Reshape.is(op) ? upload(b, value) : value;
  return isElementwise(op) && !scalars.values.has(result) ? stretch(value, op, scalars) : value;
}

function refuseMemRefs(owner: Operation): void {
  const isMemRef = ({ type }: Value): boolean => type instanceof MemRefType;
  const holdsMemRef = (op: Operation): boolean =>
    op.results.some(isMemRef) || blocksOf(op).some((block) => block.arguments.some(isMemRef));
  const culprit = [owner, ...owner.descendants()].find(holdsMemRef);
  if (culprit) failOp(culprit, "has a memref in a function with tensors, which cannot be moved to a GPU");
}

export const keepOnDevicePass = definePass({
  name: "mg-keep-on-device",
  summary: "For a GPU: hold computed scalars in tensors, and turn the checks of elements into reductions",
  needsModule: true,
  run(module) {
    checkSizes(module);
    const functions = tensorFunctions(module);
    for (const owner of functions) {
      refuseMemRefs(owner);
      eraseDeadOps(owner);
      reduceChecks(owner);
      for (const op of owner.descendants()) if (tensor.Extract.is(op)) sliceElement(op);
      eraseDeadOps(owner);
    }
    const escaping = escapingSymbols(module);
    const isOurs = (owner: Operation): boolean =>
      isSealed(owner) && !escaping.has(symbolNameOf(owner) as string) && func.Return.is(owner.regions[0].first?.last);
    const scalars = new DeviceScalars(functions, new SymbolTable(module), isOurs);
    const uses = functions.flatMap((owner) =>
      owner.descendants().flatMap((op) => op.uses.filter(({ value }) => isScalar(value))),
    );
    for (const value of scalars.values) value.type = CELL;
    const downloads = new Downloads();
    for (const use of uses) use.set(adapt(use, scalars, downloads));
    for (const { definingOp: op } of scalars.values) {
      const isIdle = op && takesEitherForm(op) && !isElementwise(op) && op.uses[0].value.type === CELL;
      if (isIdle) op.replaceWith(op.operands);
    }
    for (const owner of functions.filter(isOurs)) {
      const { entry } = owner.regions[0];
      func.setFunctionType(owner, functionType(typesOf(entry.arguments), typesOf(entry.terminator.operands)));
    }
  },
});
