// The device half of a program: what its gpu.modules hold, as a module that clang's NVPTX back end can compile alone.
import {
  definePass,
  failOp,
  type Operation,
  SymbolRefAttr,
  stringAttr,
  symbolNameOf,
  symbolRefAttr,
  unitAttr,
} from "@mountain-goat/ir-core";
import { gpu, llvm } from "@mountain-goat/ir-core/dialects";
import { deviceModulesIn, isLaunchable, membersOf, ptxNames } from "./kernel-names.ts";
import { makeCompilable } from "./without-libdevice.ts";

const isDeclaration = (op: Operation): boolean => llvm.Func.match(op)?.body.isEmpty === true;

/** Clang may then inline and drop it. Until LLVM has seen that it holds no barrier, calls must stay where they are. */
function makeHelper(op: Operation): void {
  op.setAttribute("linkage", llvm.linkageAttr("internal"));
  op.setAttribute("convergent", unitAttr);
}

function prepare(members: readonly Operation[], names: ReadonlyMap<Operation, string>): void {
  const renamed = new Map(members.map((op) => [symbolNameOf(op), names.get(op) as string]));
  const undefinedNames = new Set(members.filter(isDeclaration).map(symbolNameOf));
  for (const member of members.filter((op) => !isDeclaration(op))) {
    if (gpu.Func.is(member)) failOp(member, "is not lowered yet; --convert-gpu-to-nvvm does that");
    if (llvm.Func.is(member) && !isLaunchable(member)) makeHelper(member);
    for (const op of member.descendants()) makeCompilable(op, undefinedNames);
    member.setAttribute("sym_name", stringAttr(names.get(member) as string));
    for (const op of member.descendants()) {
      for (const [key, attribute] of Object.entries(op.attributes)) {
        const name = attribute instanceof SymbolRefAttr && renamed.get(attribute.path[0]);
        if (name) op.setAttribute(key, symbolRefAttr(name));
      }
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
      for (const member of members) if (!isDeclaration(member)) entry.insert(member, undefined);
    }
    for (const op of host) op.erase();
    for (const name of [gpu.CONTAINER_MODULE, "llvm.data_layout", "llvm.target_triple"])
      module.setAttribute(name, undefined);
  },
});
