// Types and attributes that no dialect here declares. Their text is kept, and nothing is assumed about them.
import { Attribute, Interned, intern, type Show, Type } from "./interned.ts";

/** `#name` or `!name` inside such text, which a printer has to define. */
export class AliasUse extends Interned {
  constructor(
    readonly name: string,
    readonly target: Interned,
  ) {
    super();
  }

  format(): string {
    return this.name;
  }
}

export type OpaqueText = readonly (string | AliasUse)[];

const formatText = (text: OpaqueText, show: Show): string =>
  text.map((piece) => (typeof piece === "string" ? piece : show(piece))).join("");

export class OpaqueType extends Type {
  constructor(
    readonly dialect: string,
    readonly pieces: OpaqueText,
  ) {
    super();
  }

  format(show: Show): string {
    return formatText(this.pieces, show);
  }
}

export class OpaqueAttr extends Attribute {
  constructor(
    readonly pieces: OpaqueText,
    readonly type: Type | undefined,
  ) {
    super();
  }

  format(show: Show): string {
    return formatText(this.pieces, show) + (this.type ? ` : ${show(this.type)}` : "");
  }
}

export const isOpaque = (part: Interned): part is OpaqueType | OpaqueAttr =>
  part instanceof OpaqueType || part instanceof OpaqueAttr;

export const aliasUse = (name: string, target: Interned): AliasUse =>
  intern(new AliasUse(name, target), `alias ${name} ${target.id}`);
