import { type AttributeSpec, decodedAttribute } from "../../define/attribute-specs.ts";
import type { NamedSyntax } from "../../define/dialect.ts";
import { keywordEnum } from "../../define/enums.ts";
import { Attribute, intern, type Show } from "../../ir/interned.ts";
import { KeywordType } from "../../ir/types.ts";
import type { Parser } from "../../text/parser.ts";

/** Stands for work that has been started and may not be finished. */
export const asyncToken = intern(new KeywordType("!gpu.async.token"));

export const addressSpace = keywordEnum("gpu.address_space", ["global", "workgroup", "private"]);

/** An enum whose full spelling has its own name inside the dialect's brackets, as in `#gpu<dim x>`. */
class ChoiceAttr extends Attribute {
  constructor(
    readonly mnemonic: string,
    readonly choice: string,
  ) {
    super();
  }

  format(): string {
    return `#gpu<${this.mnemonic} ${this.choice}>`;
  }
}

const CHOICES = { dim: ["x", "y", "z"], shuffle_mode: ["xor", "up", "down", "idx"] } as const;
type Mnemonic = keyof typeof CHOICES;
export type Dimension = (typeof CHOICES.dim)[number];
export type ShuffleMode = (typeof CHOICES.shuffle_mode)[number];

const parseChoice = (parser: Parser, mnemonic: Mnemonic): Attribute =>
  intern(new ChoiceAttr(mnemonic, parser.choice(CHOICES[mnemonic])));

function choiceOf<M extends Mnemonic>(mnemonic: M): AttributeSpec<(typeof CHOICES)[M][number], true> {
  type Choice = (typeof CHOICES)[M][number];
  return {
    ...decodedAttribute(ChoiceAttr, `one of ${CHOICES[mnemonic].join(", ")}`, {
      decode: (attribute) => attribute.choice as Choice,
      encode: (choice: Choice) => intern(new ChoiceAttr(mnemonic, choice)),
      syntax: {
        parse: (parser) => parseChoice(parser, mnemonic),
        // MLIR keeps the space that follows the mnemonic in the full spelling.
        print: (attribute) => ` ${(attribute as ChoiceAttr).choice}`,
      },
    }),
    accepts: (attribute) => attribute instanceof ChoiceAttr && attribute.mnemonic === mnemonic,
  };
}

export const dimension = choiceOf("dim");
export const shuffleMode = choiceOf("shuffle_mode");

/** Which of a module's compiled objects is embedded: the one with this index or target, or else the first. */
class SelectObjectAttr extends Attribute {
  constructor(readonly target: Attribute | undefined) {
    super();
  }

  format(show: Show): string {
    return `#gpu.select_object${this.target ? `<${show(this.target)}>` : ""}`;
  }
}

export const ATTRIBUTES: readonly NamedSyntax<Attribute>[] = [
  addressSpace,
  {
    name: "gpu",
    parse: (parser) =>
      parser.between("<", ">", () => parseChoice(parser, parser.choice(Object.keys(CHOICES) as Mnemonic[]))),
  },
  {
    name: "gpu.select_object",
    parse: (parser) =>
      intern(new SelectObjectAttr(parser.at("<") ? parser.between("<", ">", () => parser.attribute()) : undefined)),
  },
];
