// The syntax tree. It keeps parentheses and spans, so the source can be written again from it. Runs of operators are
// lists, so the tree is only as deep as the program's brackets, and code that walks it may recurse.
import type { Size } from "@mountain-goat/ir-core";
import type { Token } from "./lexer.ts";
import type { Span } from "./source.ts";

/** Loosest first. Each level groups left to right. */
export const OPERATOR_LEVELS = [
  ["+", "-"],
  ["*", "/", "@"],
] as const;

export type Operator = (typeof OPERATOR_LEVELS)[number][number];

export interface NumberLiteral extends Span {
  readonly kind: "number";
  readonly value: number;
}

export interface Variable extends Span {
  readonly kind: "variable";
  readonly name: Token;
}

/** `[a, b]`. */
export interface TensorLiteral extends Span {
  readonly kind: "tensor";
  readonly items: readonly Expression[];
}

/** `(a)`, or a list such as `(0, 1)` or `()`. */
export interface Group extends Span {
  readonly kind: "group";
  readonly items: readonly Expression[];
}

export interface Call extends Span {
  readonly kind: "call";
  readonly callee: Token;
  readonly args: readonly Expression[];
}

/** `--a`. */
export interface Negation extends Span {
  readonly kind: "negation";
  readonly signs: readonly Span[];
  readonly operand: Expression;
}

export interface Link {
  readonly operator: Token & { readonly text: Operator };
  readonly operand: Expression;
}

/** `a + b - c`: operators of one level. */
export interface Chain extends Span {
  readonly kind: "chain";
  readonly first: Expression;
  readonly links: readonly Link[];
}

export type Expression = NumberLiteral | Variable | TensorLiteral | Group | Call | Negation | Chain;

export interface TypeAnnotation extends Span {
  readonly sizes: readonly Size[];
}

export interface Parameter extends Span {
  readonly name: Token;
  readonly type: TypeAnnotation;
}

export interface Let extends Span {
  readonly kind: "let";
  readonly name: Token;
  readonly value: Expression;
}

export interface Print extends Span {
  readonly kind: "print";
  readonly value: Expression;
}

export interface Def extends Span {
  readonly kind: "def";
  readonly name: Token;
  readonly parameters: readonly Parameter[];
  readonly body: Expression;
}

/** A statement with a syntax error. What it meant to declare is kept, so that its uses raise no more errors. */
export interface Broken extends Span {
  readonly kind: "broken";
  readonly variable?: Token;
  readonly function?: Token;
}

export type Statement = Let | Print | Def | Broken;
