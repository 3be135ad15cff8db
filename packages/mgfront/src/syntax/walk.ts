import type { Expression, Range, Statement, StringLiteral } from "./tree.ts";

type Part = Expression | Range | StringLiteral | undefined;

function blocksOf(statement: Statement): (readonly Statement[])[] {
  if (statement.kind === "if" && statement.otherwise) {
    const { body, otherwise } = statement;
    return [body.statements, otherwise.kind === "if" ? [otherwise] : otherwise.statements];
  }
  return "body" in statement && statement.body.kind === "body" ? [statement.body.statements] : [];
}

/** Visits each statement, and then those in its blocks. */
export function statementsIn(statements: readonly Statement[], visit: (statement: Statement) => void): void {
  for (const statement of statements) {
    visit(statement);
    for (const block of blocksOf(statement)) statementsIn(block, visit);
  }
}

function partsOf(node: Statement | NonNullable<Part>): readonly Part[] {
  switch (node.kind) {
    case "let":
    case "return":
      return node.values;
    case "update":
      return [...node.subscript.items, node.value];
    case "print":
    case "tensor":
    case "group":
      return node.items;
    case "assert":
    case "while":
    case "if":
      return [node.condition];
    case "for":
    case "range":
      return [node.lo, node.hi];
    case "def":
      return node.body.kind === "body" ? [] : [node.body];
    case "output":
      return [node.value];
    case "call":
      return node.args;
    case "negation":
      return [node.operand];
    case "chain":
      return [node.first, ...node.links.map(({ operand }) => operand)];
    case "power":
      return [node.base, ...node.exponents.map(({ operand }) => operand)];
    case "index":
      return [node.target, ...node.subscripts.flatMap(({ items }) => items)];
    default:
      return [];
  }
}

/** Visits every expression, at any depth. */
export function expressionsIn(statements: readonly Statement[], visit: (expression: Expression) => void): void {
  function descend(node: Statement | NonNullable<Part>): void {
    for (const part of partsOf(node)) {
      if (part && part.kind !== "range" && part.kind !== "string") visit(part);
      if (part) descend(part);
    }
  }
  statementsIn(statements, descend);
}
