// What the functions of every dialect share: a signature's syntax, and its agreement with the body.
import { arrayAttribute, decodedAttribute, optional } from "../../define/attribute-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { type Attributes, DictionaryAttr, dictionaryAttr } from "../../ir/attributes.ts";
import type { Region } from "../../ir/block.ts";
import type { Type } from "../../ir/interned.ts";
import { FunctionType } from "../../ir/types.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Argument, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";

const dictionaries = optional(
  arrayAttribute(
    decodedAttribute(DictionaryAttr, "dictionary", { decode: ({ entries }) => entries, encode: dictionaryAttr }),
  ),
);

/** For an op's `attributes`: a dictionary for each parameter and each result. */
export const signatureAttributes = { arg_attrs: dictionaries, res_attrs: dictionaries };

export interface Signature {
  readonly inputs: readonly Type[];
  readonly results: readonly Type[];
  /** Whether the parameters end in `...`. */
  readonly isVariadic?: boolean;
}

export interface FunctionView {
  readonly body: Region;
  readonly arg_attrs: readonly Attributes[] | undefined;
  readonly res_attrs: readonly Attributes[] | undefined;
}

interface Annotated {
  readonly type: Type;
  readonly attributes?: Attributes;
}

function parseUnnamed(parser: Parser): Annotated {
  const annotated = { type: parser.type(), attributes: parser.dictionary() };
  parser.locations.trailing();
  return annotated;
}

function storeAttributes(state: OpState, name: string, entries: readonly Annotated[]): void {
  const all = entries.map(({ attributes }) => attributes ?? {});
  if (all.some((each) => Object.keys(each).length > 0)) state.set(name, all);
}

/**
 * Reads `(parameters) -> results attributes {...} {body}`, and leaves the function's type to the caller.
 * `parseClauses` reads what a dialect puts after the results, and gives any further arguments of the body.
 */
export function parseSignatureAndBody(parser: Parser, state: OpState, parseClauses?: () => Argument[]): Signature {
  const named: Argument[] = [];
  const unnamed: Annotated[] = [];
  let isVariadic = false;
  parser.list("(", ")", () => {
    if (isVariadic) parser.fail("'...' must end the parameters");
    if (parser.accept("...")) isVariadic = true;
    else if (named.length > 0 || (unnamed.length === 0 && parser.at("%"))) {
      named.push(parser.argument(undefined, { withAttributes: true }));
    } else unnamed.push(parseUnnamed(parser));
  });
  const parameters = [...named, ...unnamed];
  let results: Annotated[] = [];
  if (parser.accept("->"))
    results = parser.at("(") ? parser.list("(", ")", () => parseUnnamed(parser)) : [{ type: parser.type() }];
  storeAttributes(state, "arg_attrs", parameters);
  storeAttributes(state, "res_attrs", results);
  const further = parseClauses?.() ?? [];
  parser.attributeDictionary(state, { keyword: true });
  if (parser.at("{")) {
    const start = parser.position;
    const body = parser.region([...named, ...further]);
    if (body.isEmpty) parser.fail("expected non-empty function body", start);
    state.regions.body = [body];
  }
  return { inputs: parameters.map(({ type }) => type), results: results.map(({ type }) => type), isVariadic };
}

/** `attributes` is the text of the op's own, which stands between the signature and the body. */
export function printSignatureAndBody(
  printer: Printer,
  { body, arg_attrs, res_attrs }: FunctionView,
  { inputs, results, isVariadic }: Signature,
  attributes: () => string,
): void {
  const annotated = (type: Type, entries: Attributes = {}): string => printer.show(type) + printer.dictionary(entries);
  const parameters = inputs.map((type, i) =>
    body.first
      ? printer.argument(body.first.arguments[i], { attributes: arg_attrs?.[i] })
      : annotated(type, arg_attrs?.[i]),
  );
  printer.print`(${isVariadic ? [...parameters, "..."] : parameters})`;
  const spelled = results.map((type, i) => annotated(type, res_attrs?.[i]));
  const isBare =
    results.length === 1 && !(results[0] instanceof FunctionType) && spelled[0] === printer.show(results[0]);
  if (isBare) printer.print` -> ${spelled}`;
  else if (results.length > 0) printer.print` -> (${spelled})`;
  printer.write(attributes());
  if (body.isEmpty) return;
  printer.write(" ");
  printer.region(body, { entryArguments: false });
}

export function verifySignature(
  { body, arg_attrs, res_attrs }: FunctionView,
  { inputs, results }: Signature,
): string | undefined {
  if (arg_attrs && arg_attrs.length !== inputs.length) return "expects 'arg_attrs' to have an entry for each argument";
  if (res_attrs && res_attrs.length !== results.length) return "expects 'res_attrs' to have an entry for each result";
  return body.first && expectTypes("the arguments of its entry block", body.first.arguments, inputs);
}
