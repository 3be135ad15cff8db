// Loops and branches, and the names that they carry.
import { Block, DYNAMIC, index, type Shape, typesOf, type Value } from "@mountain-goat/ir-core";
import { arith, mg, scf } from "@mountain-goat/ir-core/dialects";
import { asTensor, cast, shapeOf } from "../emit/datum.ts";
import { asScalar } from "../emit/lengths.ts";
import { excerpt, hint, noteAt, quoted } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Span } from "../syntax/source.ts";
import type { Expression, For, If, Statement, While } from "../syntax/tree.ts";
import { statementsIn } from "../syntax/walk.ts";
import type { Evaluator } from "./evaluator.ts";
import { soleElement, wholeNumber } from "./numbers.ts";
import { shapeText } from "./operand.ts";

export type CheckBlock = (at: Evaluator, statements: readonly Statement[]) => void;

/** A name from outside that a loop rebinds. */
interface Carried {
  readonly name: Token;
  readonly initial: mg.Tensor;
}

function namesBoundIn(statements: readonly Statement[]): Token[] {
  const names = new Map<string, Token>();
  statementsIn(statements, (statement) => {
    if (statement.kind === "update") names.set(statement.name.text, statement.name);
    if (statement.kind === "let") for (const { name } of statement.targets) names.set(name.text, name);
  });
  return [...names.values()];
}

function carriedBy(at: Evaluator, loop: For | While): Carried[] {
  return namesBoundIn(loop.body.statements).flatMap((name) => {
    const { datum, isCounter } = at.find(name.text) ?? {};
    const isHidden = loop.kind === "for" && loop.counter.text === name.text;
    return datum === undefined || isCounter || isHidden ? [] : { name, initial: asTensor(at.builderAt(loop), datum) };
  });
}

/** A carried name's shape still comes from before the block. */
function bindCarried(at: Evaluator, name: Token, value: Value | undefined): void {
  at.bind(name, value as mg.Tensor | undefined, { origin: at.find(name.text)?.origin ?? name });
}

/** The start of a trip, in a block that already has any arguments that come before the carried ones. */
function enterTrip(at: Evaluator, block: Block, carried: readonly Carried[], loop: Span): Evaluator {
  const inside = at.inside(block);
  const { location } = at.builderAt(loop);
  for (const { name, initial } of carried) bindCarried(inside, name, block.addArgument(initial.type, location));
  return inside;
}

function endTrip(inside: Evaluator, carried: readonly Carried[], loop: Span): void {
  const builder = inside.builderAt(loop);
  const results = carried.map(({ name, initial }) => asTensor(builder, inside.find(name.text)?.datum ?? initial));
  builder.create(scf.Yield, { results });
}

/** Remembers the names that end with a block, for the message that a later use gets. */
function noteEnded(at: Evaluator, inside: Evaluator, advice: string): void {
  for (const [name, reasons] of inside.scope.ended) at.scope.ended.set(name, reasons);
  for (const [name, { origin, isCounter }] of inside.scope.own) {
    if (at.scope.find(name) || !origin) continue;
    at.scope.ended.set(name, [noteAt(origin, "it is bound here"), hint(!isCounter && advice)]);
  }
}

function leaveLoop(at: Evaluator, inside: Evaluator, carried: readonly Carried[], results: readonly Value[]): void {
  for (const [place, { name }] of carried.entries()) {
    bindCarried(at, name, inside.find(name.text)?.datum === undefined ? undefined : results[place]);
  }
  noteEnded(at, inside, "to keep its last value, bind it before the loop too");
}

/** With an error in it, any value will do, so that the block is still checked. */
function condition(at: Evaluator, expression: Expression): Value {
  const operand = at.evaluate(expression);
  const advice = `for 'all' write 'min(${excerpt(expression)})', and for 'any' 'max(...)'; 'where' chooses element by element`;
  const input = operand && at.attempt(expression, (builder) => soleElement(builder, operand, "a condition", advice));
  const builder = at.builderAt(expression);
  return builder.value(mg.IsTrue, { input: input ?? asTensor(builder, 0) });
}

export function checkFor(at: Evaluator, loop: For, checkBlock: CheckBlock): void {
  const builder = at.builderAt(loop);
  const [lowerBound, upperBound] = [loop.lo, loop.hi].map((expression) => {
    const operand = at.evaluate(expression);
    const bound = operand && at.attempt(expression, (here) => wholeNumber(here, operand, "a loop's bound"));
    return arith.asIndex(builder, bound ?? 0);
  });
  const [carried, block] = [carriedBy(at, loop), new Block()];
  const counter = block.addArgument(index, builder.location);
  const inside = enterTrip(at, block, carried, loop);
  inside.bind(loop.counter, asScalar(inside.builderAt(loop.counter), counter), { isCounter: true });
  checkBlock(inside, loop.body.statements);
  endTrip(inside, carried, loop);
  const [step, initArgs] = [arith.indexConstant(builder, 1), carried.map(({ initial }) => initial)];
  const { region, results } = builder.create(scf.For, { lowerBound, upperBound, step, initArgs });
  region.insert(block);
  leaveLoop(at, inside, carried, results);
}

export function checkWhile(at: Evaluator, loop: While, checkBlock: CheckBlock): void {
  const carried = carriedBy(at, loop);
  const test = enterTrip(at, new Block(), carried, loop);
  test
    .builderAt(loop)
    .create(scf.Condition, { condition: condition(test, loop.condition), args: test.block.arguments });
  const inside = enterTrip(at, new Block(), carried, loop);
  checkBlock(inside, loop.body.statements);
  endTrip(inside, carried, loop);
  const inits = carried.map(({ initial }) => initial);
  const { before, after, results } = at.builderAt(loop).create(scf.While, { inits, results: typesOf(inits) });
  before.insert(test.block);
  after.insert(inside.block);
  leaveLoop(at, inside, carried, results);
}

/** A name that outlives an `if`. It has no shape if a branch gave it a value with an error. */
interface Merged {
  readonly name: Token;
  readonly shape: Shape | undefined;
}

function mergeBranches(at: Evaluator, branches: readonly Evaluator[], statement: If): Merged[] {
  const names = new Set(branches.flatMap(({ scope }) => [...scope.own.keys()]));
  return [...names].flatMap((text) => {
    const [first, second] = branches.map((branch) => branch.find(text));
    if (!first || !second) return [];
    const name = { ...(first.origin ?? statement), kind: "name", text } as const;
    if (first.datum === undefined || second.datum === undefined) return { name, shape: undefined };
    const [a, b] = [shapeOf(first.datum), shapeOf(second.datum)];
    if (a.length === b.length) return { name, shape: a.map((size, axis) => (size === b[axis] ? size : DYNAMIC)) };
    const notes = [first, second].map(
      ({ origin }, i) => origin && noteAt(origin, `${quoted(name)} is ${shapeText([a, b][i])} here`),
    );
    at.scope.ended.set(text, [...notes, hint("a name outlives an 'if' only if its branches give it one rank")]);
    return [];
  });
}

export function checkIf(at: Evaluator, statement: If, checkBlock: CheckBlock): void {
  const { body, otherwise } = statement;
  const test = condition(at, statement.condition);
  const branches = [body.statements, otherwise?.kind === "if" ? [otherwise] : (otherwise?.statements ?? [])].map(
    (statements) => {
      const inside = at.inside(new Block());
      checkBlock(inside, statements);
      noteEnded(at, inside, "bind it before the 'if', or in every branch of an 'if' with an 'else'");
      return inside;
    },
  );
  const merged = mergeBranches(at, branches, statement);
  const sound = merged.flatMap(({ name, shape }) => (shape ? { name, shape } : []));
  const made = at
    .builderAt(statement)
    .create(scf.If, { condition: test, results: sound.map(({ shape }) => mg.tensorOf(shape)) });
  for (const [side, branch] of branches.slice(0, otherwise || sound.length > 0 ? 2 : 1).entries()) {
    const builder = branch.builderAt(statement);
    const results = sound.map(({ name, shape }) =>
      cast(builder, asTensor(builder, branch.find(name.text)?.datum ?? 0), shape),
    );
    builder.create(scf.Yield, { results });
    made.op.regions[side].insert(branch.block);
  }
  let next = 0;
  for (const { name, shape } of merged) bindCarried(at, name, shape && made.results[next++]);
}
