// Hints for what people type out of habit from NumPy, MATLAB and C, or paste from a document.
import { excerpt } from "../errors.ts";
import { type Token, tokenAfter } from "./lexer.ts";

const POWER = "there is no power operator; write 'a * a' or 'exp(p * log(a))'";
const COMPARISON = "compare with 'ge(a, b)', which is 1 where a >= b and 0 elsewhere";
const COMMENT = "a comment starts with '#'";

const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\u2010-\u2015\u2212]/, "'-'"],
  [/[\u00D7\u00B7\u2217]/, "'*'"],
  [/[\u00F7\u2215]/, "'/'"],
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

function afterDot({ token, previous }: Surprise): string | false {
  const member = tokenAfter(token);
  if (member.text === "T") return `write 'transpose(${previous.kind === "name" ? excerpt(previous) : "a"})'`;
  if (/^[*/]$/.test(member.text)) return `'${member.text}' already works element by element`;
  return member.kind === "name" && `there are no methods or modules; call a function as '${excerpt(member)}(...)'`;
}

const BY_TEXT: ReadonlyMap<string, Habit> = new Map<string, Habit>([
  ["**", () => POWER],
  ["^", () => POWER],
  ["<", () => COMPARISON],
  [">", () => COMPARISON],
  ["%", () => `there is no remainder operator, and ${COMMENT}`],
  [".", afterDot],
  ["/", ({ token, previous }) => (/^[/*]$/.test(tokenAfter(token).text) || previous.text === "/" ? COMMENT : false)],
  [
    ";",
    ({ isInBrackets }) =>
      isInBrackets
        ? "each row has its own brackets: [[1, 2], [3, 4]]"
        : "a statement ends with its line, and needs no ';'",
  ],
  ["\\", () => "a statement goes on to the next line only while a '(' or '[' is open"],
  [
    "[",
    ({ previous, isInBrackets }) =>
      isInBrackets && previous.text === "]" ? "put a ',' between rows" : isValueEnd(previous) && "there is no indexing",
  ],
  ["=", ({ isInBrackets }) => isInBrackets && "arguments go by position, not by name"],
]);

const OTHERS: readonly Habit[] = [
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
