// How an error in a function's body is shown for one call of it.
import { type Diagnostic, describeLocation } from "@mountain-goat/ir-core";
import { constantOf, type Datum, shapeOf } from "../emit/datum.ts";
import { errorAt, hint, noteAt, quoted } from "../errors.ts";
import { locationOf } from "../syntax/source.ts";
import type { Def } from "../syntax/tree.ts";
import type { CallSite } from "./call-site.ts";
import { described, originNotes, shapeText } from "./operand.ts";
import { isInPrelude } from "./prelude-text.ts";

const LAST_AXIS = "it works along the last axis, so it needs rank 1 or more";

/** What the prelude's functions ask of shapes, beyond their parameters' types. */
const REQUIREMENTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    softmax: `${LAST_AXIS}, and at least one element there`,
    log_softmax: `${LAST_AXIS}, and at least one element there`,
    row_std: LAST_AXIS,
    col_std: "it works down the columns, so it needs rank 2 or more",
    layer_norm: `${LAST_AXIS}; the gain and the bias must stretch to fit the first argument`,
    one_hot: "the second argument is the number of classes, and each index is a whole number below it",
    cross_entropy: "the labels are class numbers, in the shape of the logits less their last axis",
    solve: "the second argument is a vector or a matrix, with as many rows as the first",
  }),
);

/** The user never sees the prelude's text, so a reason that quotes it is left out. */
function movedToCall(error: Diagnostic, def: Def, site: CallSite): Diagnostic {
  const [{ call }, operands] = [site, site.rest(0)];
  const requirement = REQUIREMENTS.get(def.name.text);
  const reason = requirement && error.message.includes("'") ? "" : `: ${error.message}`;
  const message = `${quoted(call.callee)} cannot take ${operands.map(described).join(" and ")}${reason}`;
  return errorAt(call, message, ...originNotes(...operands), hint(requirement)).diagnostics[0];
}

/** An error in the user's function also shows the call. One in the prelude moves there. */
export function showCall(error: Diagnostic, def: Def, site: CallSite, args: readonly Datum[]): Diagnostic {
  const { call } = site;
  if (isInPrelude(call)) return error;
  if (isInPrelude(def)) return movedToCall(error, def, site);
  const given = def.parameters.map(
    ({ name }, i) => `${quoted(name)} is ${constantOf(args[i]) ?? shapeText(shapeOf(args[i]))}`,
  );
  const here = noteAt(
    call,
    `in this call of ${quoted(call.callee)}${given.length > 0 ? ", where " : ""}${given.join(", ")}`,
  );
  // That says all that a note on a parameter would.
  const parameters = def.parameters.map((parameter) => describeLocation(locationOf(parameter)));
  const isRepeated = ({ location, message }: Diagnostic): boolean =>
    !!location && message.endsWith(" from here") && parameters.includes(describeLocation(location));
  const notes = (error.notes ?? []).filter((each) => !isRepeated(each));
  const isHint = ({ severity }: Diagnostic): boolean => severity === "hint";
  return {
    ...error,
    notes: [...notes.filter((each) => !isHint(each)), here, ...originNotes(...site.rest(0)), ...notes.filter(isHint)],
  };
}
