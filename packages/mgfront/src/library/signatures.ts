import { isStatic, type Shape } from "@mountain-goat/ir-core";

/** A function that a library offers. */
export interface Signature {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly shape: Shape }[];
  readonly results: readonly Shape[];
}

/** The one function, of the same C type for every `def`, that each language's wrapper calls. */
export const checkedSymbol = ({ name }: Signature): string => `mg_checked_${name}`;

const typeText = (shape: Shape): string => (shape.length === 0 ? "scalar" : `tensor[${shape.join("x")}]`);

export function signatureText({ name, parameters, results }: Signature): string {
  const written = parameters.map((each) => `${each.name}: ${typeText(each.shape)}`).join(", ");
  return `${name}(${written}) -> ${results.map(typeText).join(", ")}`;
}

/** A size that is known only at run time is `null`. */
export function signaturesJson(signatures: readonly Signature[]): string {
  const sizes = (shape: Shape): (number | null)[] => shape.map((size) => (isStatic(size) ? size : null));
  const lines = signatures.map((signature) =>
    JSON.stringify({
      name: signature.name,
      symbol: checkedSymbol(signature),
      parameters: signature.parameters.map(({ name, shape }) => ({ name, shape: sizes(shape) })),
      results: signature.results.map((shape) => ({ shape: sizes(shape) })),
    }),
  );
  return `{"functions":[${lines.map((line) => `\n  ${line}`).join(",")}\n]}\n`;
}
