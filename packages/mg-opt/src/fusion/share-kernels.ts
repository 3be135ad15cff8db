import {
  Builder,
  definePass,
  functionType,
  type Operation,
  SymbolTable,
  symbolNameOf,
  symbolRefAttr,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { groupBy } from "../group-by.ts";
import { isKernel } from "./kernel-ops.ts";

const bodyOf = (kernel: Operation): Operation[] => kernel.regions[0].entry.ops;
const numbersIn = (kernel: Operation): Operation[] => bodyOf(kernel).filter((op) => mg.Constant.is(op));

/** The same for kernels that differ at most in their numbers. */
function fingerprint(kernel: Operation): string {
  const { entry } = kernel.regions[0];
  const places = new Map<Value, number>(entry.arguments.map((argument, place) => [argument, place]));
  let text = entry.arguments.map(({ type }) => type.id).join();
  for (let op = entry.first; op; op = op.next) {
    text += `;${op.name}`;
    for (const { value } of op.uses) text += ` %${places.get(value)}`;
    if (!mg.Constant.is(op)) for (const name in op.attributes) text += ` ${name}=${op.attributes[name].id}`;
    for (const result of op.results) {
      places.set(result, places.size);
      text += ` :${result.type.id}`;
    }
  }
  return text;
}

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
  run(module) {
    const symbols = new SymbolTable(module);
    const calls = module.descendants().filter((op) => func.Call.is(op));
    const callsByName = groupBy(calls, (call): string | undefined => func.Call.view(call).callee);
    for (const twins of groupBy(module.regions[0].entry.ops.filter(isKernel), fingerprint).values()) {
      if (twins.length > 1) merge(twins, callsByName, symbols);
    }
  },
});
