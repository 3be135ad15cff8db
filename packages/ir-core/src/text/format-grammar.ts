// The grammar of MLIR's declarative assembly formats.

export type FormatNode = (
  | { readonly kind: "literal"; readonly text: string }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "directive"; readonly name: string; readonly parameters: readonly FormatNode[] }
  | { readonly kind: "optional"; readonly present: readonly FormatNode[]; readonly absent: readonly FormatNode[] }
  | { readonly kind: "oilist"; readonly clauses: readonly (readonly FormatNode[])[] }
) & {
  /** Marked `^`: its optional group is printed when it is there. */
  readonly isAnchor?: boolean;
};

const TOKEN = /`[^`]*`|\$\w+|custom<\w+>|[\w-]+|\S/g;

export function parseFormat(format: string, fail: (problem: string) => never): FormatNode[] {
  const tokens = format.match(TOKEN)?.reverse() ?? [];
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const expect = (token: string): boolean =>
    accept(token) || fail(`expected '${token}' before '${tokens.at(-1) ?? "the end"}'`);
  const sequence = (): FormatNode[] => {
    const nodes: FormatNode[] = [];
    while (tokens.length > 0 && !")|,".includes(tokens[tokens.length - 1]))
      nodes.push({ ...node(), isAnchor: accept("^") });
    return nodes;
  };
  const sequencesUntilClosed = (separator: string): FormatNode[][] => {
    const sequences = [sequence()];
    while (accept(separator)) sequences.push(sequence());
    expect(")");
    return sequences;
  };
  const node = (): FormatNode => {
    const token = tokens.pop() ?? "";
    if (token.startsWith("`")) return { kind: "literal", text: token.slice(1, -1) };
    if (token.startsWith("$")) return { kind: "variable", name: token.slice(1) };
    if (token === "oilist" && expect("(")) return { kind: "oilist", clauses: sequencesUntilClosed("|") };
    if (token !== "(") {
      // After a directive that has no parameters, a parenthesis opens a group.
      const hasParameters = /^(custom<|type$|qualified$|ref$|functional-type$)/.test(token) && expect("(");
      return { kind: "directive", name: token, parameters: hasParameters ? sequencesUntilClosed(",").flat() : [] };
    }
    const present = sequencesUntilClosed(",").flat();
    const absent = accept(":") && expect("(") ? sequencesUntilClosed(",").flat() : [];
    expect("?");
    return { kind: "optional", present, absent };
  };
  const nodes = sequence();
  return tokens.length === 0 ? nodes : fail(`unexpected '${tokens.at(-1)}'`);
}
