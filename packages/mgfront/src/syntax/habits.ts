// Hints for what people type out of habit from NumPy, MATLAB and C, or paste from a document.
import { excerpt } from "../errors.ts";
import { foreignFunctionHint } from "../foreign-names.ts";
import { type Token, tokenAfter } from "./lexer.ts";

const POWER = "a power is 'a ** b'";
const NOT = "the opposite of a condition is 'condition == 0'";
const NO_STEP = "a slice has no step; take every other row with 'take(a, 2 * range(n))'";
const NO_IMPORTS = "the built-in functions need no import";
const QUOTES = "a string stands in double quotes";
const COMMENT = "a comment starts with '#'";

const rebinding = (target: string, operator: string): string =>
  `values never change; write 'let ${target} = ${target} ${operator} ...'`;

const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\u2010-\u2015\u2212]/, "'-'"],
  [/[\u00D7\u00B7\u2217]/, "'*'"],
  [/[\u00F7\u2215]/, "'/'"],
  [/[\u201C\u201D]/, `'"'`],
  [/\uFF0C/, "','"],
  [/\p{Zs}/u, "an ordinary space"],
];

interface Surprise {
  readonly token: Token;
  readonly previous: Token;
  readonly isInBrackets: boolean;
}

type Habit = (surprise: Surprise) => string | false | undefined;

const isValueEnd = ({ kind, text }: Token): boolean => kind === "name" || kind === "number" || /^[)\]]$/.test(text);

/** The code on a token's line up to it, or as much of it as a habit could take up. */
function codeBefore({ source, start }: Token): string {
  const near = source.text.slice(Math.max(start - 200, 0), start);
  return near.slice(near.lastIndexOf("\n") + 1).trim();
}

const MODULES = /^(?:np|numpy|jnp|jax|torch|math|linalg|random|nn|F)$/;
const ATTRIBUTES: ReadonlyMap<string, (value: string) => string> = new Map([
  ["T", (value) => `write 'transpose(${value})'`],
  ["shape", (value) => `the size of an axis is 'size(${value}, AXIS)'`],
  ["size", (value) => `write 'size(${value})'`],
  ["grad", (value) => `a derivative is 'grad(loss, ${value})'`],
]);

function afterDot({ token, previous }: Surprise): string | false {
  let member = tokenAfter(token);
  if (/^[*/]$/.test(member.text)) return `'${member.text}' already works element by element`;
  if (member.text === "^") return POWER;
  if (member.kind !== "name") return false;
  if (!MODULES.test(previous.text)) {
    const value = previous.kind === "name" ? excerpt(previous) : "a";
    const rest = tokenAfter(tokenAfter(member)).text === ")" ? "" : ", ...";
    const advice = ATTRIBUTES.get(member.text)?.(value) ?? foreignFunctionHint(member.text);
    return advice ?? `there are no methods; write '${excerpt(member)}(${value}${rest})'`;
  }
  while (tokenAfter(member).text === ".") member = tokenAfter(tokenAfter(member));
  const call = tokenAfter(member).text === "(" ? "(...)" : "";
  return `there are no modules; ${foreignFunctionHint(member.text) ?? `write '${excerpt(member)}${call}'`}`;
}

/** The head of a Python block, in this language. */
function forBlockHead({ token, isInBrackets }: Surprise): string | false {
  if (isInBrackets) return token.text === ":" && /\[[^[\],]*:[^[\],]*$/.test(codeBefore(token)) && NO_STEP;
  const head = codeBefore(token);
  const loop = /^for (\w+) in range\((?:([^,]+),\s*)?([^,]+)\)$/.exec(head);
  if (loop) return `write 'for ${loop[1]} in ${loop[2] ?? 0}..${loop[3]} { ... }'`;
  if (token.text !== ":") return false;
  if (/^for\b/.test(head) && !head.includes("..")) return "a loop counts: 'for i in 0..size(a, 0) { ... a[i] ... }'";
  return /^(?:for|while|if|def|\} else)\b/.test(head) && "a block stands between '{' and '}', with no ':'";
}

const KEYWORD_ARGUMENTS: ReadonlyMap<string, string> = new Map([
  ["axis", "an axis goes by position: 'sum(a, 0)'"],
  ["keepdims", "'row_sum', 'col_sum' and their like keep the axis that they reduce"],
]);

function forEquals({ token, previous, isInBrackets }: Surprise): string | false {
  const head = codeBefore(token);
  if (!isInBrackets) return /^(?:if|while|assert|\} else)\b/.test(head) && "compare with '=='";
  if (/^(?:extern )?def [^)]*$/.test(head)) return "a parameter has no default";
  return KEYWORD_ARGUMENTS.get(previous.text) ?? "arguments go by position, not by name";
}

function forSlash({ token, previous }: Surprise): string | false {
  if (previous.text === "/") return `to divide and round down, write 'floor(a / b)'; ${COMMENT}`;
  return /^[/*]$/.test(tokenAfter(token).text) && COMMENT;
}

const forChoice: Habit = ({ previous }) => isValueEnd(previous) && "choose with 'where(condition, a, b)'";

const always =
  (advice: string): Habit =>
  () =>
    advice;

const BY_TEXT: ReadonlyMap<string, Habit> = new Map<string, Habit>([
  ["^", always(POWER)],
  ["&", always("write 'and', which works element by element")],
  ["|", always("write 'or', which works element by element")],
  ["!", always(NOT)],
  ["~", always(NOT)],
  ["%", ({ token }) => codeBefore(token) === "" && COMMENT],
  ["'", ({ previous }) => (isValueEnd(previous) && previous.text !== "print" ? "write 'transpose(a)'" : QUOTES)],
  [".", afterDot],
  ["..", ({ isInBrackets }) => isInBrackets && "a slice is 'a[lo:hi]', with a ':' for each axis that is kept whole"],
  [":", forBlockHead],
  ["{", forBlockHead],
  ["=", forEquals],
  ["/", forSlash],
  [
    ";",
    ({ isInBrackets }) =>
      isInBrackets
        ? "each row has its own brackets: [[1, 2], [3, 4]]"
        : "a statement ends with its line, and needs no ';'",
  ],
  ["\\", always("a statement goes on to the next line only while a '(' or '[' is open")],
  ["if", forChoice],
  ["?", forChoice],
  ["for", ({ isInBrackets }) => isInBrackets && "compute on a whole 'range(n)', or fill 'zeros(n)' in a loop"],
  ["elif", always("write '} else if'")],
]);

/** `let a += 1`. */
function forCompoundLet({ token }: Surprise): string | false {
  const target = /(?:^|\{ *)let (\w+(?:\[[^=]*\])?)$/.exec(codeBefore(token))?.[1];
  return (
    !!target &&
    /^(?:\*\*|[-+*/@%])$/.test(token.text) &&
    tokenAfter(token).text === "=" &&
    rebinding(target, token.text)
  );
}

const OTHERS: readonly Habit[] = [
  forCompoundLet,
  ({ previous }) => previous.text === "not" && NOT,
  ({ previous }) => previous.text === "lambda" && "name the function with 'def' at the top level",
  ({ token, previous }) => previous.text === "import" && MODULES.test(token.text) && NO_IMPORTS,
  ({ token, previous }) => previous.text === "f" && token.kind === "string" && 'list the items: print "loss", loss',
  ({ token }) => {
    const meant = LOOKALIKES.find(([pattern]) => pattern.test(token.text));
    return meant && `type ${meant[1]} in its place`;
  },
  ({ token }) => token.kind === "stray" && /\p{L}/u.test(token.text) && "names are ASCII letters, digits and '_'",
  ({ token, previous }) =>
    token.kind === "name" &&
    previous.kind === "number" &&
    /^[a-df-z]/i.test(token.text) &&
    `to multiply, write '${excerpt(previous)} * ${excerpt(token)}'`,
  ({ token, previous, isInBrackets }) =>
    isInBrackets && token.kind === "number" && previous.kind === "number" && "put a ',' between numbers",
];

/** Advice about a token that the parser did not expect. */
export function habitHint(token: Token, previous: Token, isInBrackets: boolean): string | undefined {
  const habits = [BY_TEXT.get(token.text), ...OTHERS];
  return habits.map((habit) => habit?.({ token, previous, isInBrackets })).find((advice) => !!advice) || undefined;
}

const NO_EARLY_EXIT = "a loop has no early exit; use 'while', or put the rest of its body in an 'if'";

const FOREIGN_STATEMENTS: ReadonlyMap<string, string> = new Map([
  ["break", NO_EARLY_EXIT],
  ["continue", NO_EARLY_EXIT],
  ["pass", "a block may be empty"],
  ["from", NO_IMPORTS],
  ...["var", "const", "val"].map((word) => [word, "bind a name with 'let'"] as const),
  ...["fn", "func", "function"].map((word) => [word, "define a function with 'def'"] as const),
]);

/** `x = `, `a, b = ` or `a[i] += `. */
const ASSIGNMENT = /^(\w+(?:\[[^=\n]*\])?(?:, *\w+)*) *(\*\*|[-+*/@%])?=(?!=)/;

/** Advice about a line that starts with a word that starts no statement. */
export function statementHint(first: Token): string | undefined {
  const [, target, operator] = ASSIGNMENT.exec(first.source.text.slice(first.start, first.start + 80)) ?? [];
  if (first.kind !== "name" || !target) return FOREIGN_STATEMENTS.get(first.text);
  if (operator) return rebinding(target, operator);
  return `${target.includes("[") ? "replace a part" : "bind a name"} with 'let ${target} = ...'`;
}
