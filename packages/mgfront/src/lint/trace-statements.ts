import type { Token } from "../syntax/lexer.ts";
import type { Body, Def, Extern, For, If, Let, Statement, TypeAnnotation, While } from "../syntax/tree.ts";
import { statementsIn } from "../syntax/walk.ts";
import { computedFrom, type Declared, type Facts, FIXED, type Flow, type Imported, Names, unsteady } from "./flow.ts";
import { type Place, read, type Summary, traceExpression } from "./trace-expressions.ts";

function declare(name: Token, role: Declared["role"], { facts, inside }: Place): Declared {
  const declared = { name, role, isTopLevel: !inside, isUsed: false };
  facts.declared.push(declared);
  return declared;
}

function bind(at: Token, variable: Declared, flow: Flow, { names }: Place): void {
  names.own.set(at.text, { ...flow, sources: [flow], binds: { variable, at } });
}

/** The variable that a `let` of this name would bind again. A function's own names hide the top level's. */
function rebound(name: string, { names, inside }: Place): Declared | undefined {
  const variable = names.find(name)?.binds.variable;
  return inside && variable?.isTopLevel ? undefined : variable;
}

function assign(name: Token, role: Declared["role"], flow: Flow, place: Place): void {
  const variable = rebound(name.text, place) ?? declare(name, role, place);
  if (variable.captor) place.facts.lateBindings.push({ name, captor: variable.captor });
  variable.captor = undefined;
  bind(name, variable, flow, place);
}

function traceSizes(type: TypeAnnotation | undefined, flow: Flow, place: Place, visible: Names): void {
  for (const size of type?.sizes ?? []) {
    if (typeof size !== "object" || size === null) continue;
    if (visible.find(size.text)) read(size, place);
    else bind(size, declare(size, "size", place), { ...computedFrom([flow]), sources: [] }, place);
  }
}

function traceLet({ targets, values }: Let, place: Place): void {
  const flows = values.map((value) => traceExpression(value, place));
  for (const [position, { name, type }] of targets.entries()) {
    const flow = flows[position] ?? flows[0];
    traceSizes(type, flow, place, place.names);
    assign(name, "variable", flow, place);
  }
}

function traceFunction(statement: Def | Extern, outside: Place): void {
  const { name, parameters } = statement;
  const declared = declare(name, "function", outside);
  const inside: Summary = { declared, isExtern: statement.kind === "extern", seeds: new Set(), differentiates: false };
  const { derivatives } = outside.facts;
  if (statement.kind === "def") {
    const signature = { ...outside, inside, names: new Names() };
    for (const [position, parameter] of parameters.entries()) {
      const flow = { ...FIXED, parameters: 1n << BigInt(position) };
      traceSizes(parameter.type, flow, signature, signature.names);
      const variable = declare(parameter.name, "parameter", signature);
      // A parameter may be there only to give its sizes their names.
      variable.isUsed = parameter.type?.sizes.some((size) => typeof size === "object" && size !== null) ?? false;
      bind(parameter.name, variable, flow, signature);
    }
    const place = { ...signature, names: new Names(outside.names) };
    for (const [text, binding] of signature.names.own) place.names.own.set(text, binding);
    if (statement.body.kind === "body") traceAll(statement.body.statements, place);
    else traceExpression(statement.body, place);
  }
  inside.differentiates = outside.facts.derivatives > derivatives;
  outside.functions.set(name.text, inside);
}

function namesBoundIn({ statements }: Body): Token[] {
  const names: Token[] = [];
  statementsIn(statements, (statement) => {
    if (statement.kind === "let") for (const { name } of statement.targets) names.push(name);
    if (statement.kind === "update") names.push(statement.name);
  });
  return names;
}

function traceLoop(loop: For | While, outside: Place): void {
  const place = { ...outside, names: new Names(outside.names), loopDepth: outside.loopDepth + 1 };
  const carried = new Set<string>();
  for (const name of namesBoundIn(loop.body)) {
    const [variable, before] = [rebound(name.text, outside), outside.names.find(name.text)];
    if (!variable || !before || carried.has(name.text)) continue;
    carried.add(name.text);
    bind(name, variable, unsteady(place.loopDepth, [before]), place);
  }
  if (loop.kind === "while") traceExpression(loop.condition, place);
  else {
    for (const bound of [loop.lo, loop.hi]) traceExpression(bound, outside);
    bind(loop.counter, declare(loop.counter, "counter", place), unsteady(place.loopDepth), place);
  }
  const { derivatives } = place.facts;
  traceAll(loop.body.statements, place);
  const trains = place.facts.derivatives > derivatives;
  for (const [name, last] of place.names.own) {
    const { at, variable } = last.binds;
    if (carried.has(name)) bind(at, variable, unsteady(outside.loopDepth, trains ? [] : [last]), outside);
  }
}

function traceIf({ condition, body, otherwise }: If, outside: Place): void {
  traceExpression(condition, outside);
  const branches = [body, otherwise].map((branch) => {
    const names = new Names(outside.names);
    if (branch) traceAll(branch.kind === "body" ? branch.statements : [branch], { ...outside, names });
    return names;
  });
  for (const name of new Set(branches.flatMap(({ own }) => [...own.keys()]))) {
    const [first, second] = branches.map((names) => names.find(name));
    if (!first || !second) continue;
    const { at, variable } = first.binds;
    // Where each branch declares the name, the first stands for both.
    if (second.binds.variable !== variable) second.binds.variable.isUsed = true;
    bind(at, variable, unsteady(outside.loopDepth, [first, second]), outside);
  }
}

function traceStatement(statement: Statement, place: Place): void {
  switch (statement.kind) {
    case "let":
      traceLet(statement, place);
      break;
    case "update": {
      const parts = [...statement.subscript.items, statement.value].map((part) => traceExpression(part, place));
      const before = place.names.find(statement.name.text) ?? FIXED;
      assign(statement.name, "variable", computedFrom([before, ...parts]), place);
      break;
    }
    case "input":
      traceSizes(statement.type, FIXED, place, place.names);
      assign(statement.name, "input", FIXED, place);
      break;
    case "output":
      if (statement.value) traceExpression(statement.value, place);
      else read(statement.name, place);
      break;
    case "print":
      for (const item of statement.items) if (item.kind !== "string") traceExpression(item, place);
      break;
    case "return":
      for (const value of statement.values) traceExpression(value, place);
      break;
    case "assert":
      traceExpression(statement.condition, place);
      break;
    case "for":
    case "while":
      traceLoop(statement, place);
      break;
    case "if":
      traceIf(statement, place);
      break;
    case "def":
    case "extern":
      traceFunction(statement, place);
  }
}

function traceAll(statements: readonly Statement[], place: Place): void {
  for (const statement of statements) traceStatement(statement, place);
}

function bringIn({ functions, names }: Place, into: Place): void {
  for (const [name, summary] of functions) into.functions.set(name, summary);
  for (const [name, binding] of names.own) into.names.own.set(name, binding);
}

export function factsOf(program: readonly Statement[], imported: Imported): Facts {
  const facts: Facts = { declared: [], builtInCalls: [], steadyDraws: new Set(), lateBindings: [], derivatives: 0 };
  const files = new Map<readonly Statement[], Place>();
  function traceFile(statements: readonly Statement[]): Place {
    const place: Place = { facts, functions: new Map(), names: new Names(), loopDepth: 0 };
    files.set(statements, place);
    for (const statement of statements) {
      const file = statement.kind === "import" && imported.get(statement);
      if (file) bringIn(files.get(file) ?? traceFile(file), place);
      else traceStatement(statement, place);
    }
    return place;
  }
  traceFile(program);
  return facts;
}
