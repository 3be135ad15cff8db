import { attributeOf, withDefault } from "../../define/attribute-specs.ts";
import type { Dialect } from "../../define/dialect.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { anyType } from "../../define/value-specs.ts";
import { Attribute, intern } from "../../ir/interned.ts";

class PoisonAttr extends Attribute {
  format(): string {
    return "#ub.poison";
  }
}

const poisonAttr = intern(new PoisonAttr());

export const Poison = defineOp("ub.poison", {
  summary: "A value that must not affect the program.",
  results: { result: anyType },
  attributes: { value: withDefault(attributeOf(PoisonAttr, "#ub.poison"), poisonAttr) },
  traits: [pure],
  format: "attr-dict `:` type($result)",
});

export const dialect: Dialect = {
  name: "ub",
  summary: "Undefined behaviour, as a value.",
  ops: [Poison],
  attributes: [{ name: "ub.poison", parse: () => poisonAttr }],
};
