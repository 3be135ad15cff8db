import type { OpDefinition, Operation } from "@mountain-goat/ir-core";

export type OpAction<Context> = (op: Operation, context: Context) => void;

/** An entry for a table by op, whose action sees the op's parts by name. */
export const entry = <View, Named, Context>(
  definition: OpDefinition<View, Named>,
  act: (view: View, context: Context) => void,
): [OpDefinition, OpAction<Context>] => [definition, (op, context) => act(definition.view(op), context)];
