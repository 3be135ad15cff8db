// The device half of a program: what its gpu.modules hold, as a module that clang's NVPTX back end can compile alone.
import {
  Builder,
  definePass,
  fail,
  failOp,
  i1,
  note,
  type OpDefinition,
  type Operation,
  SymbolRefAttr,
  stringAttr,
  symbolNameOf,
  symbolRefAttr,
  unitAttr,
} from "@mountain-goat/ir-core";
import { gpu, llvm } from "@mountain-goat/ir-core/dialects";
import { deviceModulesIn, isLaunchable, membersOf, ptxNames } from "./kernel-names.ts";

/** NVPTX has no instruction for these, and no library to call. */
const UNCOMPILABLE = new Set<OpDefinition>([
  ...[llvm.Exp, llvm.Exp2, llvm.Log, llvm.Log2, llvm.Log10, llvm.Pow, llvm.PowI],
  ...[llvm.Sin, llvm.Cos, llvm.Tan, llvm.Tanh, llvm.Atan2],
]);

function expectSelfContained(op: Operation, undefinedNames: ReadonlySet<string | undefined>): void {
  const callee = llvm.Call.match(op)?.callee;
  const missing = UNCOMPILABLE.has(op.definition) ? op.name : undefinedNames.has(callee) && callee;
  if (!missing) return;
  const advice = note(undefined, "no library is linked with kernels; --mg-expand-gpu-math writes math functions out");
  fail(op.location, `a kernel uses '${missing}', which the device does not have`, advice);
}

const IGNORING_NAN = new Map<OpDefinition, OpDefinition>([
  [llvm.Maximum, llvm.MaxNum],
  [llvm.Minimum, llvm.MinNum],
]);

/** LLVM 18 writes `max.NaN.f64`, which PTX does not have. Its plain `max` does put -0 below +0. */
function spellOutExtreme(op: Operation): void {
  const ignoringNaN = IGNORING_NAN.get(op.definition);
  if (!ignoringNaN || llvm.lanesOf(op.results[0].type)) return;
  const [b, { operands }, resultTypes] = [Builder.before(op), op, [op.results[0].type]];
  const [sum, extreme] = [llvm.FAdd, ignoringNaN].map((each) => b.generic(each, { operands, resultTypes }).results[0]);
  const hasNaN = b.value(llvm.FCmp, { predicate: "uno", lhs: operands[0], rhs: operands[1], result: i1 });
  op.replaceWith(b.generic(llvm.Select, { operands: [hasNaN, sum, extreme], resultTypes }).results);
}

/** Clang may then inline and drop it. Until LLVM has seen that it holds no barrier, calls must stay where they are. */
function makeHelper(op: Operation): void {
  op.setAttribute("linkage", llvm.linkageAttr("internal"));
  op.setAttribute("convergent", unitAttr);
}

function prepare(members: readonly Operation[], names: ReadonlyMap<Operation, string>): void {
  const renamed = new Map(members.map((op) => [symbolNameOf(op), names.get(op) as string]));
  const undefinedNames = new Set(members.filter((op) => llvm.Func.match(op)?.body.isEmpty).map(symbolNameOf));
  for (const member of members) {
    if (gpu.Func.is(member)) failOp(member, "is not lowered yet; --convert-gpu-to-nvvm does that");
    if (llvm.Func.match(member)?.body.isEmpty === false && !isLaunchable(member)) makeHelper(member);
    member.setAttribute("sym_name", stringAttr(names.get(member) as string));
    for (const op of member.descendants()) {
      expectSelfContained(op, undefinedNames);
      for (const [key, attribute] of Object.entries(op.attributes)) {
        const name = attribute instanceof SymbolRefAttr && renamed.get(attribute.path[0]);
        if (name) op.setAttribute(key, symbolRefAttr(name));
      }
      spellOutExtreme(op);
    }
  }
}

export const extractKernelsPass = definePass({
  name: "mg-extract-kernels",
  summary: "Keep only the lowered code of the gpu.modules, in a form that clang compiles to PTX",
  needsModule: true,
  run(module) {
    const { entry } = module.regions[0];
    const [names, host] = [ptxNames(module), entry.ops];
    for (const members of deviceModulesIn(module).map(membersOf)) {
      prepare(members, names);
      for (const member of members) entry.insert(member, undefined);
    }
    for (const op of host) op.erase();
    for (const name of [gpu.CONTAINER_MODULE, "llvm.data_layout", "llvm.target_triple"])
      module.setAttribute(name, undefined);
  },
});
