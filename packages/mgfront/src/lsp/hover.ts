// What is shown for the text under the pointer.
import type { Callable } from "../check/call-site.ts";
import type { Frame } from "../check/frame.ts";
import { constantOf, type Datum, shapeOf } from "../emit/datum.ts";
import { excerpt } from "../errors.ts";
import { type Span, textOf } from "../syntax/source.ts";
import type { Def, Extern } from "../syntax/tree.ts";
import type { Analysis, Fact } from "./analysis.ts";

export interface Explanation {
  readonly span: Span;
  /** Reads as Mountain Goat does. */
  readonly lines: readonly string[];
}

const MOST_INSTANCES = 12;

const numberText = (value: number): string => String(value).replace("Infinity", "inf").replace("NaN", "nan");

function typeText(datum: Datum): string {
  const [shape, value] = [shapeOf(datum), constantOf(datum)];
  if (shape.length > 0) return `tensor[${shape.join("x")}]`;
  return value === undefined ? "scalar" : `scalar = ${numberText(value)}`;
}

const typesText = (data: readonly Datum[]): string => data.map(typeText).join(", ");

function firstFew<T>(items: readonly T[], lineOf: (item: T) => string): string[] {
  const more = items.length - MOST_INSTANCES;
  return [...new Set(items.slice(0, MOST_INSTANCES).map(lineOf)), ...(more > 0 ? [`# and ${more} more`] : [])];
}

/** `f(a: tensor[2x3], n: scalar = 2)`. */
function instanceText({ facts }: Analysis, { name, parameters }: Def, frame: Frame): string {
  const args = parameters.map((parameter) => {
    const data = facts.find((fact) => fact.frame === frame && fact.span === parameter.name)?.data;
    return `${parameter.name.text}: ${typesText(data ?? [])}`;
  });
  return `${name.text}(${args.join(", ")})`;
}

function commentAbove({ source, start }: Span): string[] {
  const lines = source.text.slice(0, start).split(/\r?\n/).slice(0, -1);
  return lines.slice(lines.findLastIndex((line) => !line.startsWith("#")) + 1);
}

function headOf(def: Def | Extern): string {
  const oneLine = (span: Span): string => textOf(span).replace(/#.*/g, "").replace(/\s+/g, " ");
  const head = `def ${def.name.text}(${def.parameters.map(oneLine).join(", ")})`;
  return def.kind === "extern" ? `extern ${head} -> ${oneLine(def.result)}` : head;
}

/** At a declaration, every instance. At a call, what that call gives. */
function functionLines(analysis: Analysis, name: Span, { def, parameters = [] }: Callable): string[] {
  const head = def ? [...commentAbove(def), headOf(def)] : [`${textOf(name)}(${parameters.join(", ")})  # built in`];
  if (name === def?.name) {
    const instances = [...analysis.instances].filter(([, instance]) => instance.def === def);
    const lines = firstFew(instances, ([frame, instance]) => {
      const text = instanceText(analysis, instance.def, frame);
      return instance.results ? `${text} -> ${typesText(instance.results)}` : text;
    });
    return [...head, ...lines];
  }
  // The call is the first thing with a value that starts at the name.
  const starting = analysis.facts.filter(
    ({ span, data }) => data && span.source === name.source && span.start === name.start,
  );
  return [
    ...head,
    ...valueLines(
      analysis,
      starting.filter(({ span }) => span.end === starting[0].span.end),
    ),
  ];
}

/** One line if every instance agrees, and otherwise a line for each. */
function valueLines(analysis: Analysis, facts: readonly Fact[]): string[] {
  // After an `if`, a name is bound again at its first `let`, with the sizes that the branches agree on.
  const byFrame = new Map<Frame, string>();
  for (const { span, frame, data } of facts) {
    if (frame && data && !byFrame.has(frame)) byFrame.set(frame, `${excerpt(span)}: ${typesText(data)}`);
  }
  const distinct = new Set(byFrame.values());
  if (distinct.size <= 1) return [...distinct];
  return firstFew([...byFrame], ([frame, line]) => {
    const instance = analysis.instances.get(frame);
    return instance ? `${line}  # in ${instanceText(analysis, instance.def, frame)}` : line;
  });
}

export function explain(analysis: Analysis, offset: number): Explanation | undefined {
  const facts = analysis.factsAt(offset);
  if (facts.length === 0) return undefined;
  const [{ span, callable }] = facts;
  const lines = callable ? functionLines(analysis, span, callable) : valueLines(analysis, facts);
  return lines.length > 0 ? { span, lines } : undefined;
}
