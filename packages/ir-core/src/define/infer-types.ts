import type { Attributes } from "../ir/attributes.ts";
import type { Type } from "../ir/interned.ts";
import { typeOfAttribute } from "./attribute-specs.ts";
import type { OpDefinition, ValueGroup } from "./op.ts";

/** The types of an op's operand and result groups, by name, as far as they are known. */
export type GroupTypes = Record<string, readonly Type[] | undefined>;

function arityOf({ operands, results }: OpDefinition, name: string): string | undefined {
  return (operands.find((group) => group.name === name) ?? results.find((group) => group.name === name))?.arity;
}

/** What a group's types must be, by its spec. A single type stands for each of its `count` values. */
export function impliedTypes(
  definition: OpDefinition,
  { spec, arity }: ValueGroup,
  types: GroupTypes,
  attributes: Attributes,
  count: number = arity === "one" ? 1 : 0,
): readonly Type[] | undefined {
  let implied: Type | readonly Type[] | undefined = spec.fixed;
  if (spec.sameAs) {
    const other = types[spec.sameAs];
    implied = arity === "variadic" && arityOf(definition, spec.sameAs) === "variadic" ? other : other?.[0];
  } else if (spec.derived) {
    const { from } = spec.derived;
    const source = attributes[from] ? typeOfAttribute(attributes[from]) : types[from]?.[0];
    implied = source && spec.derived.derive(source, attributes);
  }
  if (implied === undefined || Array.isArray(implied)) return implied;
  return count === 1 ? [implied as Type] : new Array(count).fill(implied);
}

/** Fills in the types that follow from those known. `counts` has the sizes of the groups that can vary. */
export function inferTypes(
  definition: OpDefinition,
  types: GroupTypes,
  attributes: Attributes,
  counts?: (group: ValueGroup) => number | undefined,
): void {
  let progressed = false;
  let incomplete = false;
  const visit = (group: ValueGroup): void => {
    const { name, spec } = group;
    if (!types[name]) {
      types[name] = impliedTypes(definition, group, types, attributes, counts?.(group));
      if (types[name]) progressed = true;
      else incomplete = true;
    }
    if (spec.sameAs && !types[spec.sameAs] && types[name]?.length) {
      types[spec.sameAs] = arityOf(definition, spec.sameAs) === "variadic" ? types[name] : types[name].slice(0, 1);
      progressed = true;
    }
  };
  do {
    progressed = incomplete = false;
    definition.results.forEach(visit);
    definition.operands.forEach(visit);
  } while (progressed && incomplete);
}
