import { type Operation, symbolNameOf } from "@mountain-goat/ir-core";
import { gpu } from "@mountain-goat/ir-core/dialects";

export const deviceModulesIn = (module: Operation): Operation[] =>
  module.regions[0].entry.ops.filter((op) => gpu.Module.is(op));

export const membersOf = (deviceModule: Operation): Operation[] =>
  deviceModule.regions[0].entry.ops.filter((op) => !gpu.ModuleEnd.is(op));

export const isLaunchable = (op: Operation): boolean => gpu.KERNEL in op.attributes;

/**
 * A name that PTX allows for each symbol of the device, and that no other has. The kernels are named first, so that
 * both halves of a program find the same names, though lowering has added symbols to one.
 */
export function ptxNames(module: Operation): Map<Operation, string> {
  const members = deviceModulesIn(module).flatMap(membersOf);
  const names = new Map<Operation, string>();
  const uses = new Map<string, number>();
  for (const op of [...members.filter(isLaunchable), ...members.filter((each) => !isLaunchable(each))]) {
    const stem = (symbolNameOf(op) ?? "").replace(/\W/g, "_").replace(/^(?![A-Za-z]|_\w)/, "mg_");
    const earlier = uses.get(stem) ?? 0;
    uses.set(stem, earlier + 1);
    names.set(op, earlier === 0 ? stem : `${stem}$${earlier}`);
  }
  return names;
}
