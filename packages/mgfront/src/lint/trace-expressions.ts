import type { Token } from "../syntax/lexer.ts";
import { type Call, COMPARISONS, type Expression, type Range } from "../syntax/tree.ts";
import { computedFrom, type Declared, type Facts, FIXED, type Flow, type Names, unsteady } from "./flow.ts";

/** What a caller needs to know of a function. */
export interface Summary {
  readonly declared: Declared;
  readonly isExtern: boolean;
  /** For each draw of random numbers outside its loops, the parameters that make the seed. */
  readonly seeds: Set<bigint>;
  differentiates: boolean;
}

export interface Place {
  readonly facts: Facts;
  readonly functions: Map<string, Summary>;
  readonly names: Names;
  readonly loopDepth: number;
  /** Absent at the top level. */
  readonly inside?: Summary;
}

const GIVES_TRUTH: readonly string[] = [...COMPARISONS, "and", "or"];
const STARTS_AFRESH = new Set(["size", "rows", "cols", "zeros_like", "stop_grad", "grad"]);
const DRAWS = new Set(["rand", "randn"]);

export function read(name: Token, { names, inside }: Place): Flow {
  const binding = names.find(name.text);
  if (!binding) return FIXED;
  const { variable } = binding.binds;
  variable.isUsed = true;
  if (inside && variable.isTopLevel) variable.captor ??= inside.declared.name;
  return binding;
}

function draw(call: Call, seed: Flow, { facts, loopDepth, inside }: Place): void {
  if (loopDepth === 0) inside?.seeds.add(seed.parameters);
  else if (seed.loopDepth < loopDepth) facts.steadyDraws.add(call);
}

function traceBuiltIn(call: Call, args: readonly Flow[], place: Place): Flow {
  const name = call.callee.text;
  const result = computedFrom(args);
  place.facts.builtInCalls.push({ call, args });
  if (DRAWS.has(name)) draw(call, args[0] ?? FIXED, place);
  if (name === "grad") place.facts.derivatives++;
  return STARTS_AFRESH.has(name) ? { ...result, sources: [] } : { ...result, isComparison: name === "ge" };
}

function traceCall(call: Call, place: Place): Flow {
  const args = call.args.map((arg) => traceExpression(arg, place));
  const callee = place.functions.get(call.callee.text);
  if (!callee) return traceBuiltIn(call, args, place);
  callee.declared.isUsed = true;
  if (callee.isExtern) return unsteady(place.loopDepth, args);
  for (const bits of callee.seeds) {
    draw(call, computedFrom(args.filter((_, position) => (bits >> BigInt(position)) & 1n)), place);
  }
  if (!callee.differentiates) return computedFrom(args);
  place.facts.derivatives++;
  return { ...computedFrom(args), sources: [] };
}

export function traceExpression(expression: Expression | Range, place: Place): Flow {
  const from = (parts: readonly (Expression | Range | undefined)[]): Flow =>
    computedFrom(parts.map((part) => (part ? traceExpression(part, place) : FIXED)));
  switch (expression.kind) {
    case "number":
      return FIXED;
    case "variable":
      return read(expression.name, place);
    case "call":
      return traceCall(expression, place);
    case "group":
      return expression.items.length === 1 ? traceExpression(expression.items[0], place) : from(expression.items);
    case "tensor":
      return from(expression.items.filter(({ kind }) => kind !== "number"));
    case "negation":
      return from([expression.operand]);
    case "range":
      return from([expression.lo, expression.hi]);
    case "power":
      return from([expression.base, ...expression.exponents.map(({ operand }) => operand)]);
    case "index":
      return from([expression.target, ...expression.subscripts.flatMap(({ items }) => items)]);
    case "chain": {
      const { first, links } = expression;
      const isComparison = GIVES_TRUTH.includes(links[0].operator.text);
      return { ...from([first, ...links.map(({ operand }) => operand)]), isComparison };
    }
  }
}
