// The syntax tree. It keeps parentheses and spans, so the source can be written again from it. Runs of operators are
// lists, so the tree is only as deep as the program's brackets, and code that walks it may recurse.
// Comments stay in the source: `tokensOf` gives them, with spans that place them among the nodes.
import type { Size } from "@mountain-goat/ir-core";
import type { Token } from "./lexer.ts";
import type { Span } from "./source.ts";

export const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="] as const;

/** Loosest first. Each level groups left to right, except that comparisons do not chain. */
export const OPERATOR_LEVELS = [["or"], ["and"], COMPARISONS, ["+", "-"], ["*", "/", "@", "%"]] as const;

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

/** `** -b`. The signs apply to all that follows them in the power. */
export interface Exponent {
  readonly operator: Token;
  readonly signs: readonly Span[];
  readonly operand: Expression;
}

/** `a ** b ** c`, which groups right. */
export interface Power extends Span {
  readonly kind: "power";
  readonly base: Expression;
  readonly exponents: readonly Exponent[];
}

/** `lo:hi`. */
export interface Range extends Span {
  readonly kind: "range";
  readonly lo?: Expression;
  readonly hi?: Expression;
}

/** `[i, lo:hi]`. */
export interface Subscript extends Span {
  readonly items: readonly (Expression | Range)[];
}

/** `a[i][j]`. */
export interface Index extends Span {
  readonly kind: "index";
  readonly target: Expression;
  readonly subscripts: readonly Subscript[];
}

export type Expression = NumberLiteral | Variable | TensorLiteral | Group | Call | Negation | Chain | Power | Index;

export interface StringLiteral extends Span {
  readonly kind: "string";
  /** With its escapes undone. */
  readonly value: string;
}

/** `scalar`, which has no sizes, `tensor[2x?]` or `tensor[n, 784, ?]`. A token is a named dimension. */
export interface TypeAnnotation extends Span {
  readonly sizes: readonly (Size | Token)[];
  readonly separator: "x" | ",";
}

export interface Parameter extends Span {
  readonly name: Token;
  readonly type?: TypeAnnotation;
}

/** `{ ... }`. */
export interface Body extends Span {
  readonly kind: "body";
  readonly statements: readonly Statement[];
}

/** `let a, b: TYPE = ...`. */
export interface Let extends Span {
  readonly kind: "let";
  readonly targets: readonly Parameter[];
  readonly values: readonly Expression[];
}

/** `let a[i] = v`. */
export interface Update extends Span {
  readonly kind: "update";
  readonly name: Token;
  readonly subscript: Subscript;
  readonly value: Expression;
}

export interface Print extends Span {
  readonly kind: "print";
  readonly items: readonly (Expression | StringLiteral)[];
}

export interface Assert extends Span {
  readonly kind: "assert";
  readonly condition: Expression;
  readonly message?: StringLiteral;
}

export interface For extends Span {
  readonly kind: "for";
  readonly counter: Token;
  readonly lo: Expression;
  readonly hi: Expression;
  readonly body: Body;
}

export interface While extends Span {
  readonly kind: "while";
  readonly condition: Expression;
  readonly body: Body;
}

export interface If extends Span {
  readonly kind: "if";
  readonly condition: Expression;
  readonly body: Body;
  /** An `If` is `else if`, which counts as one more level of nesting. */
  readonly otherwise?: Body | If;
}

export interface Return extends Span {
  readonly kind: "return";
  readonly values: readonly Expression[];
}

export interface Def extends Span {
  readonly kind: "def";
  readonly name: Token;
  readonly parameters: readonly Parameter[];
  readonly body: Expression | Body;
}

export interface Extern extends Span {
  readonly kind: "extern";
  readonly name: Token;
  readonly parameters: readonly Parameter[];
  readonly result: TypeAnnotation;
}

export interface Input extends Span {
  readonly kind: "input";
  readonly name: Token;
  readonly type: TypeAnnotation;
  readonly fallback?: NumberLiteral | StringLiteral;
}

export interface Output extends Span {
  readonly kind: "output";
  readonly name: Token;
  readonly value?: Expression;
}

export interface Import extends Span {
  readonly kind: "import";
  readonly path: StringLiteral;
}

/** A statement with a syntax error. What it meant to declare is kept, so that its uses raise no more errors. */
export interface Broken extends Span {
  readonly kind: "broken";
  readonly variables: readonly Token[];
  readonly function?: Token;
}

export type Statement =
  Let | Update | Print | Assert | For | While | If | Return | Def | Extern | Input | Output | Import | Broken;
