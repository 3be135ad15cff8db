import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { ErrorLog } from "../src/errors.ts";
import { tokensOf } from "../src/syntax/lexer.ts";
import { parseProgram } from "../src/syntax/parse-program.ts";
import { STATEMENTS } from "../src/syntax/parse-statement.ts";
import { SourceFile } from "../src/syntax/source.ts";
import { statementsIn } from "../src/syntax/walk.ts";
import { programsIn } from "./support.ts";

const inExtension = (path) => JSON.parse(readFileSync(join(import.meta.dirname, "../editors/vscode", path), "utf8"));
const { languages, grammars } = inExtension("package.json").contributes;

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => inExtension(grammars[0].path),
}).loadGrammar(grammars[0].scopeName);

/** Each token, with its innermost scope. */
function highlighted(text) {
  let [state, passed] = [textmate.INITIAL, 0];
  return text.split("\n").flatMap((line) => {
    const [{ tokens, ruleStack }, offset] = [grammar.tokenizeLine(line, state), passed];
    [state, passed] = [ruleStack, passed + line.length + 1];
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      start: offset + startIndex,
      text: line.slice(startIndex, endIndex),
      scope: scopes.at(-1),
    }));
  });
}

const KEYWORD = /^(keyword\.control|storage)/;
const marked = (text, scope) => highlighted(text).flatMap((token) => (scope.test(token.scope) ? token.text : []));

test("the extension gives .mg files the grammar and a comment sign", () => {
  expect(languages).toMatchObject([{ id: grammars[0].language, extensions: [".mg"] }]);
  expect(inExtension(languages[0].configuration).comments.lineComment).toBe("#");
});

test.for([...STATEMENTS.keys()])("'%s' is a keyword only where a statement starts", (word) => {
  expect(marked(`${word} x`, KEYWORD)).toEqual([word]);
  expect(marked(`let ${word} = (\n  ${word} + [\n${word}]) * ${word}_2\n${word}s`, KEYWORD)).toEqual(["let"]);
});

test.for([
  ["if else { print in } else if if { let for = 1 }", KEYWORD, "if print else if let"],
  ["for in in in..for {}\nextern def def(let: scalar) -> scalar", KEYWORD, "for in extern def"],
  ["print and and or or(and)\nlet or = (a\n  or b, band)", /operator\.word/, "and or or"],
  ["let scalar: tensor[2x?] = tensor[i:scalar]\ndef f(a: scalar) = 1", /^support\.type/, "tensor scalar"],
  ["for i in 0..10 { print 3., .5, 2.5e-3, x2x3 }", /numeric/, "0 10 3. .5 2.5e-3"],
  ["input a: tensor[2x?x3]\ninput b: tensor[n, 784]", /numeric/, "2x?x3 784"],
  ['print "a # \\" let" # "b\nprint "open\n# c', /^comment/, '# "b # c'],
  ["def print(a) = exp(exp)", /^entity/, "print exp"],
])("%j", ([text, scope, expected]) => expect(marked(text, scope).join(" ")).toBe(expected));

test("it agrees with the parser on the examples and the prelude", () => {
  const paths = programsIn("examples", "packages/mgfront/prelude");
  expect(paths.length).toBeGreaterThan(10);
  for (const path of paths) {
    const source = new SourceFile(path, readFileSync(path, "utf8"));
    const tokens = highlighted(source.text);
    const startsOf = (isWanted) => tokens.filter(isWanted).map(({ start }) => start);
    const statements = [];
    statementsIn(parseProgram(source, new ErrorLog()), ({ start }) => statements.push(start));
    expect(startsOf(({ scope, text }) => KEYWORD.test(scope) && STATEMENTS.has(text))).toEqual(statements);
    const comments = [...tokensOf(source)].filter(({ kind }) => kind === "comment").map(({ start }) => start);
    expect(startsOf(({ scope }) => scope.startsWith("comment"))).toEqual(comments);
  }
});
