// Highlighting. Each language is a list of patterns, of which the first that matches wins.
import { StreamLanguage } from "@codemirror/language";

type Rule = readonly [pattern: RegExp, style: string | null];

const language = (comment: string, rules: readonly Rule[]) =>
  StreamLanguage.define({
    languageData: { commentTokens: { line: comment } },
    token(stream) {
      if (stream.eatSpace()) return null;
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });

const STRING: Rule = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const NUMBER: Rule = [/^(?:0x[\da-f]+|\d+(?:\.(?!\.)\d*)?(?:e[-+]?\d+)?)/i, "number"];
const OTHER_WORD: Rule = [/^[\w.$]+/, null];

export const LANGUAGES = {
  mg: language("#", [
    [/^#.*/, "comment"],
    STRING,
    NUMBER,
    [/^(?:let|def|print|for|in|while|if|else|return|import|input|output|assert|extern|and|or|not)\b/, "keyword"],
    [/^(?:tensor|scalar)\b/, "typeName"],
    [/^\w+(?=\()/, "labelName"],
    [/^\w+/, null],
  ]),
  mlir: language("//", [
    [/^\/\/.*/, "comment"],
    [/^⋯.*/, "comment"],
    STRING,
    [/^%[\w.$#-]+/, "variableName"],
    [/^[@^#][\w.$-]+/, "labelName"],
    [/^(?:tensor|memref|vector)<[^<>]*(?:<[^<>]*>[^<>]*)*>|^![\w.]+|^(?:[fi]\d+|index)\b/, "typeName"],
    NUMBER,
    [/^(?:[a-z]\w*\.[\w.]+|module|call|return)\b/, "keyword"],
    OTHER_WORD,
  ]),
  llvm: language(";", [
    [/^;.*/, "comment"],
    STRING,
    [/^%[\w.$-]+/, "variableName"],
    [/^@[\w.$-]+|^[\w.]+:/, "labelName"],
    [/^(?:i\d+|double|float|ptr|void|label)\b/, "typeName"],
    NUMBER,
    [/^x\b/, null],
    [/^[a-z]\w*/, "keyword"],
  ]),
  assembly: language("#", [
    [/^(?:# |\/\/).*/, "comment"],
    STRING,
    [/^[\w.$]+:|^\.L[\w.$]+/, "labelName"],
    [/^\.\w+/, "comment"],
    [/^%\w+/, "variableName"],
    NUMBER,
    [/^[a-z][\w.]*(?=\t|$)/, "keyword"],
    OTHER_WORD,
  ]),
  passes: language("#", [
    [/^#.*/, "comment"],
    [/^=(?:"[^"]*"?|\S)*/, "string"],
    [/^[\w-]+/, null],
  ]),
};

export type LanguageName = keyof typeof LANGUAGES;
