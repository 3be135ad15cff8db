import {
  Builder,
  definePass,
  functionType,
  type Operation,
  SymbolTable,
  symbolNameOf,
  symbolRefAttr,
  typesOf,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { groupBy } from "../group-by.ts";
import { fingerprint } from "./kernel-body.ts";
import { isKernel } from "./kernel-ops.ts";

const bodyOf = (kernel: Operation): Operation[] => kernel.regions[0].entry.ops;
const numbersIn = (kernel: Operation): Operation[] => bodyOf(kernel).filter((op) => mg.Constant.is(op));

/** Keeps the first of the twins. Each number in which they differ becomes one more parameter of it. */
function merge(
  twins: readonly Operation[],
  callsByName: ReadonlyMap<string | undefined, Operation[]>,
  symbols: SymbolTable,
): void {
  const [kept] = twins;
  const numbers = twins.map((twin) => numbersIn(twin).map((op) => mg.Constant.view(op).value));
  const varies = (place: number): boolean => numbers.some((each) => each[place] !== numbers[0][place]);
  const lifted = numbersIn(kept).flatMap((op, place) => (varies(place) ? [{ op, place }] : []));
  const { body, function_type, sym_name } = func.Func.view(kept);
  for (const { op } of lifted) op.replaceWith([body.entry.addArgument(op.results[0].type, op.location)]);
  func.setFunctionType(kept, functionType(typesOf(body.entry.arguments), function_type.results));
  for (const [i, twin] of twins.entries()) {
    for (const call of callsByName.get(symbolNameOf(twin)) ?? []) {
      const extra = lifted.map(({ place }) => Builder.before(call).value(mg.Constant, { value: numbers[i][place] }));
      if (extra.length > 0) call.setOperands([...call.operands, ...extra]);
      call.setAttribute("callee", symbolRefAttr(sym_name));
    }
    if (twin !== kept) symbols.erase(twin);
  }
}

export const shareKernelsPass = definePass({
  name: "mg-share-kernels",
  summary: "Keep one of each set of kernels that differ at most in their numbers",
  needsModule: true,
  run(module) {
    const symbols = new SymbolTable(module);
    const calls = module.descendants().filter((op) => func.Call.is(op));
    const callsByName = groupBy(calls, (call): string | undefined => func.Call.view(call).callee);
    for (const twins of groupBy(module.regions[0].entry.ops.filter(isKernel), (kernel) =>
      fingerprint(kernel.regions[0].entry),
    ).values()) {
      if (twins.length > 1) merge(twins, callsByName, symbols);
    }
  },
});
