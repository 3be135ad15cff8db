// Decides where a line has spaces. No word is reserved, so a token's role follows from what stands before it.
import type { Token } from "../syntax/lexer.ts";

type Role =
  | "start" // a statement comes next
  | "keyword"
  | "operand"
  | "shape" // a later piece of `2x?x3`
  | "sign"
  | "infix"
  | "range" // `..`, and the `:` of a slice
  | "comma" // and the `:` before a type
  | "open"
  | "apply" // the bracket of a call, an index or a type
  | "close";

const INFIX_WORDS = new Set(["and", "or", "in"]);
const ENDS_OPERAND = new Set<Role>(["operand", "shape", "close"]);
const HUGS_PREVIOUS = new Set<Role>(["shape", "range", "comma", "apply", "close"]);
const HUGS_NEXT = new Set<Role>(["sign", "range", "open", "apply"]);

const FIXED_ROLES: ReadonlyMap<string, Role> = new Map([
  ["{", "start"],
  ["}", "start"],
  [")", "close"],
  ["]", "close"],
  [",", "comma"],
  ["..", "range"],
]);

/** Reads the tokens of a program that parses, in order, without its comments and the ends of its lines. */
export class Spacing {
  private role: Role = "start";
  private text = "";

  startStatement(): void {
    this.role = "start";
  }

  /** What goes between the last token and this one, if they share a line. `bracket` is the innermost open one. */
  before(token: Token, bracket: string | undefined): string {
    const role = this.roleOf(token, bracket);
    const isJoined = this.joins(token, role);
    [this.role, this.text] = [role, token.text];
    return isJoined ? "" : " ";
  }

  private joins({ text }: Token, role: Role): boolean {
    if (text === ".." && this.text.endsWith(".")) return false; // `1...3` would be `1 .. .3`
    if (text === "}") return this.text === "{";
    if (role === "range" && this.role === "comma") return false;
    return HUGS_PREVIOUS.has(role) || HUGS_NEXT.has(this.role);
  }

  private roleOf({ kind, text }: Token, bracket: string | undefined): Role {
    const fixed = FIXED_ROLES.get(text);
    if (fixed) return fixed;
    if (this.role === "start") return text === "else" || text === "extern" ? "start" : "keyword";
    if (text === ":") return bracket === "[" ? "range" : "comma";
    const followsOperand = ENDS_OPERAND.has(this.role);
    if (text === "(" || text === "[") return followsOperand ? "apply" : "open";
    if (kind === "symbol" && text !== "?") return followsOperand ? "infix" : "sign";
    if (!followsOperand) return "operand";
    return INFIX_WORDS.has(text) ? "infix" : "shape";
  }
}
