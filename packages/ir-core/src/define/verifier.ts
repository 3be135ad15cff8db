import type { Block } from "../ir/block.ts";
import { type Diagnostic, fail, note } from "../ir/diagnostic.ts";
import { Dominance } from "../ir/dominance.ts";
import type { Type } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import { referencesOn, SymbolTables, symbolNameOf } from "../ir/symbols.ts";
import { sameElements, typesOf, type Value } from "../ir/value.ts";
import { type GroupTypes, impliedTypes } from "./infer-types.ts";
import { type GroupKind, SEGMENT_SIZES, type ValueGroup } from "./op.ts";
import { hasUnknownParent, isolatedFromAbove, noTerminator, symbolTable, terminator } from "./traits.ts";

export function failOp(op: Operation, message: string, ...notes: Diagnostic[]): never {
  return fail(op.location, `'${op.name}' op ${message}`, ...notes);
}

/** For a verifier's message. */
export const listTypes = (types: readonly Type[]): string => `(${types.join(", ")})`;

/** What is wrong, if the values do not have these types. */
export function expectTypes(what: string, values: readonly Value[], expected: readonly Type[]): string | undefined {
  const actual = typesOf(values);
  if (sameElements(actual, expected)) return undefined;
  return `expects ${what} to have types ${listTypes(expected)}, but got ${listTypes(actual)}`;
}

function verifyAttributes(op: Operation): void {
  for (const [name, spec] of op.definition.attributes) {
    const attribute = op.attributes[name];
    if (!attribute && spec.required) failOp(op, `requires attribute '${name}'`);
    if (attribute && !spec.accepts(attribute)) {
      failOp(op, `attribute '${name}' failed to satisfy constraint: ${spec.summary}`);
    }
  }
}

/** The size of each group, once they are known to add up. */
function verifyCounts(op: Operation, kind: GroupKind, count: number): readonly number[] {
  const groups = op.definition[kind];
  if (groups.length === 0 && count === 0) return [];
  const sizes = op.definition.groupSizes(op, kind);
  let total = 0;
  let fits = sizes.length === groups.length;
  for (let i = 0; fits && i < sizes.length; i++) {
    fits =
      groups[i].arity === "one" ? sizes[i] === 1 : sizes[i] >= 0 && (sizes[i] <= 1 || groups[i].arity === "variadic");
    total += sizes[i];
  }
  if (fits && total === count) return sizes;
  if (kind === "operands" && op.definition.storesSegmentSizes) {
    failOp(op, `requires attribute '${SEGMENT_SIZES}' to divide its ${count} operands into ${groups.length} groups`);
  }
  const least = groups.filter(({ arity }) => arity === "one").length;
  const expected = least === groups.length ? least : count < least ? `${least} or more` : "another number of";
  return failOp(op, `expected ${expected} ${kind}, but found ${count}`);
}

function verifyTypes(op: Operation, kind: "operands" | "results", types: GroupTypes): void {
  const all = kind === "operands" ? op.uses.map((use) => use.value.type) : typesOf(op.results);
  const sizes = verifyCounts(op, kind, all.length);
  let start = 0;
  for (const { name, spec, position } of op.definition[kind]) {
    const end = start + sizes[position];
    for (let i = start; i < end; i++) {
      if (!spec.accepts(all[i])) failOp(op, `${kind.slice(0, -1)} #${i} must be ${spec.summary}, but got '${all[i]}'`);
    }
    types[name] = end - start === all.length ? all : all.slice(start, end);
    start = end;
  }
}

function verifyRelatedTypes(op: Operation, groups: readonly ValueGroup[], types: GroupTypes): void {
  for (const group of groups) {
    const source = group.spec.sameAs ?? group.spec.derived?.from;
    if (source === undefined || group.spec.derived?.isDefault) continue;
    const actual = types[group.name] ?? [];
    const expected = impliedTypes(op.definition, group, types, op.attributes, actual.length);
    if (expected ? sameElements(actual, expected) : actual.length === 0) continue;
    const wanted = expected ? `be ${listTypes(expected)} to match` : "follow from";
    failOp(op, `requires the type of '${group.name}' to ${wanted} '${source}', but got ${listTypes(actual)}`);
  }
}

function verifyDeclaration(op: Operation): void {
  const types: GroupTypes = {};
  verifyAttributes(op);
  verifyTypes(op, "operands", types);
  verifyTypes(op, "results", types);
  verifyCounts(op, "regions", op.regions.length);
  verifyCounts(op, "successors", op.successors.length);
  verifyRelatedTypes(op, op.definition.operands, types);
  verifyRelatedTypes(op, op.definition.results, types);
}

function verifyBlockEnd(block: Block, owner: Operation): void {
  const { last } = block;
  const needsNone = !block.previous && !block.next && (owner.has(noTerminator) || !owner.definition.isRegistered);
  if (needsNone) return;
  if (!last) fail(owner.location, "empty block: expect at least a terminator");
  if (last.definition.isRegistered && !last.has(terminator)) {
    fail(last.location, `block with no terminator, has '${last.name}'`);
  }
  const { implicitTerminator } = owner.definition.spec;
  if (implicitTerminator && last.name !== implicitTerminator) {
    failOp(owner, `expects regions to end with '${implicitTerminator}', found '${last.name}'`);
  }
}

function verifySuccessors(op: Operation): void {
  if (op.next) fail(op.location, "operation with block successors must terminate its parent block");
  if (op.successors.some((block) => block.region !== op.block?.region)) {
    failOp(op, "branches to a block of another region");
  }
  if (op.successors.some((block) => !block.previous)) failOp(op, "branches to the entry block of its region");
  const passed = op.definition.spec.successorOperands?.(op.definition.view(op)) ?? [];
  for (const [i, values] of passed.entries()) {
    const problem = expectTypes(`the operands for successor #${i}`, values, typesOf(op.successors[i].arguments));
    if (problem) failOp(op, problem);
  }
}

/** A tree of all that `verifyDeclaration` looks at. A module has many ops, and few that differ in this. */
class Forms {
  isVerified = false;
  private readonly children = new Map<unknown, Forms>();

  of(op: Operation): Forms {
    const { definition, uses, results, attributes } = op;
    let form = this.child(definition).child(op.regions.length).child(op.successors.length);
    for (const { value } of uses) form = form.child(value.type);
    form = form.child("->");
    for (const { type } of results) form = form.child(type);
    for (const name in attributes) form = form.child(name).child(attributes[name]);
    return form;
  }

  private child(key: unknown): Forms {
    const known = this.children.get(key);
    if (known) return known;
    const child = new Forms();
    this.children.set(key, child);
    return child;
  }
}

class Verifier {
  private readonly forms = new Forms();
  private readonly dominance = new Dominance();
  private readonly symbols = new SymbolTables();

  /** What declarations say, first and everywhere, so that an op's own `verify` may look at any other op. */
  verifyStructure(op: Operation): void {
    const form = this.forms.of(op);
    if (op.definition.isRegistered && !form.isVerified) verifyDeclaration(op);
    // Hand-written segments may depend on anything.
    form.isVerified = !op.definition.spec.operandSegments;
    for (const trait of op.definition.traits) {
      const problem = trait.verify?.(op);
      if (problem) failOp(op, problem);
    }
    for (const region of op.regions) {
      for (let block = region.first; block; block = block.next) verifyBlockEnd(block, op);
    }
  }

  verifyMeaning(op: Operation): void {
    const { definition } = op;
    for (let i = 0; i < op.uses.length; i++) this.verifyOperand(op, i);
    const problem = definition.spec.verify?.(definition.view(op), this.symbols);
    if (problem && !this.dependsOnUnknown(op)) failOp(op, problem);
    if (op.successors.length > 0) verifySuccessors(op);
    if (op.parentOp?.has(symbolTable)) this.verifyUniqueName(op);
  }

  /** Whether what the op is checked against is an op that nothing declares: its symbol, its parent or its terminator. */
  private dependsOnUnknown(op: Operation): boolean {
    const isUnknownKin = (other: Operation | undefined): boolean =>
      other?.definition.isRegistered === false && other.definition.dialect === op.definition.dialect;
    return (
      (op.has(terminator) && hasUnknownParent(op)) ||
      op.regions.some((region) => isUnknownKin(region.last?.last)) ||
      referencesOn(op).some(({ path }) => this.symbols.lookup(op, path[0])?.definition.isRegistered === false)
    );
  }

  private verifyOperand(op: Operation, position: number): void {
    const { value } = op.uses[position];
    if (!this.dominance.dominates(value, op)) {
      fail(
        op.location,
        `operand #${position} does not dominate this use`,
        note(value.location, "operand defined here"),
      );
    }
    for (let user = op; user.block?.region !== value.block?.region && user.parentOp; user = user.parentOp) {
      if (user.parentOp.has(isolatedFromAbove)) {
        const reason = note(user.parentOp.location, "required by region isolation constraints");
        failOp(op, "using value defined outside the region", reason);
      }
    }
  }

  private verifyUniqueName(op: Operation): void {
    const name = symbolNameOf(op);
    const first = name === undefined ? op : this.symbols.lookup(op, name);
    if (first !== op) {
      const existing = note(first?.location, "see existing symbol definition here");
      fail(op.location, `redefinition of symbol named '${name}'`, existing);
    }
  }
}

/** Throws a `DiagnosticError` for the first op that is wrong. */
export function verify(root: Operation): void {
  const verifier = new Verifier();
  root.walk((op) => verifier.verifyStructure(op));
  root.walk((op) => verifier.verifyMeaning(op));
}
