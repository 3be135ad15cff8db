import { UNDECLARED_PROPERTIES } from "../define/op.ts";
import { symbolTable } from "../define/traits.ts";
import {
  ArrayAttr,
  arrayAttr,
  DictionaryAttr,
  dictionaryAttr,
  StringAttr,
  SymbolRefAttr,
  stringAttr,
  symbolRefAttr,
} from "./attributes.ts";
import type { Attribute } from "./interned.ts";
import { OpaqueAttr } from "./opaque.ts";
import type { Operation } from "./operation.ts";

export function symbolNameOf(op: Operation): string | undefined {
  const { sym_name, [UNDECLARED_PROPERTIES]: properties } = op.attributes;
  const name = sym_name ?? (properties instanceof DictionaryAttr ? properties.entries.sym_name : undefined);
  return name instanceof StringAttr ? name.value : undefined;
}

export const isPrivate = (op: Operation): boolean =>
  op.definition.isRegistered && op.attributes.sym_visibility === stringAttr("private");

const NAME_IN_TEXT = /(?<!::)@(?:([\w$.]+)|"([^"]*)")/g;

/** `attribute`, with `replace` applied to each symbol reference in it. An unknown attribute's stay as they are. */
function mapReferences(attribute: Attribute, replace: (reference: SymbolRefAttr) => SymbolRefAttr): Attribute {
  if (attribute instanceof SymbolRefAttr) return replace(attribute);
  if (attribute instanceof OpaqueAttr) {
    for (const [, bare, quoted] of String(attribute).matchAll(NAME_IN_TEXT)) replace(symbolRefAttr(bare ?? quoted));
  }
  if (attribute instanceof ArrayAttr) return arrayAttr(attribute.elements.map((each) => mapReferences(each, replace)));
  if (!(attribute instanceof DictionaryAttr)) return attribute;
  const entries = Object.entries(attribute.entries).map(([name, each]) => [name, mapReferences(each, replace)]);
  return dictionaryAttr(Object.fromEntries(entries));
}

/** The symbol references among the op's own attributes. */
export function referencesOn({ attributes }: Operation): SymbolRefAttr[] {
  const references: SymbolRefAttr[] = [];
  const record = (reference: SymbolRefAttr): SymbolRefAttr => {
    references.push(reference);
    return reference;
  };
  for (const name in attributes) mapReferences(attributes[name], record);
  return references;
}

/** The outermost name of each symbol reference on the op or inside it, once for each reference. */
export function referencedSymbols(root: Operation): string[] {
  const names: string[] = [];
  root.walk((op) => {
    for (const { path } of referencesOn(op)) names.push(path[0]);
  });
  return names;
}

/** The named ops directly inside a module. It stays right for as long as symbols come and go through it. */
export class SymbolTable {
  private readonly symbols = new Map<string, Operation>();
  private readonly nextSuffix = new Map<string, number>();

  constructor(readonly module: Operation) {
    for (const op of module.regions[0]?.first?.ops ?? []) {
      const name = symbolNameOf(op);
      if (name !== undefined && !this.symbols.has(name)) this.symbols.set(name, op);
    }
  }

  lookup(name: string): Operation | undefined {
    return this.symbols.get(name);
  }

  /** `stem` if no symbol has that name, else `stem_1`, `stem_2`, ... */
  freshName(stem: string): string {
    let suffix = this.nextSuffix.get(stem) ?? 0;
    const candidate = (): string => (suffix === 0 ? stem : `${stem}_${suffix}`);
    while (this.symbols.has(candidate())) suffix++;
    this.nextSuffix.set(stem, suffix);
    return candidate();
  }

  /** Puts the op in the module, renamed if its name is taken, and gives its name. */
  insert(op: Operation, before?: Operation): string {
    const name = this.freshName(symbolNameOf(op) ?? "symbol");
    op.setAttribute("sym_name", stringAttr(name));
    this.module.regions[0].entry.insert(op, before);
    this.symbols.set(name, op);
    return name;
  }

  erase(op: Operation): void {
    this.symbols.delete(symbolNameOf(op) ?? "");
    op.erase();
  }

  /** Gives each op a fresh name made from its stem, and updates all references in one walk. */
  rename(stems: ReadonlyMap<Operation, string>): void {
    const renamed = new Map<string | undefined, string>();
    for (const [op, stem] of stems) {
      const [oldName, name] = [symbolNameOf(op), this.freshName(stem)];
      renamed.set(oldName, name);
      this.symbols.set(name, op).delete(oldName ?? "");
      op.setAttribute("sym_name", stringAttr(name));
    }
    const update = ({ path: [outermost, ...inner] }: SymbolRefAttr): SymbolRefAttr =>
      symbolRefAttr(renamed.get(outermost) ?? outermost, ...inner);
    if (renamed.size === 0) return;
    this.module.walk((op) => {
      if (op.enclosing(symbolTable) !== this.module) return;
      for (const [name, attribute] of Object.entries(op.attributes)) {
        const updated = mapReferences(attribute, update);
        if (updated !== attribute) op.setAttribute(name, updated);
      }
    });
  }
}

/** The tables of many modules, each built when it is first needed. */
export class SymbolTables {
  private readonly tables = new Map<Operation, SymbolTable>();

  of(module: Operation): SymbolTable {
    const table = this.tables.get(module) ?? new SymbolTable(module);
    this.tables.set(module, table);
    return table;
  }

  /** The table in which the references of `user` are looked up. */
  around(user: Operation): SymbolTable {
    return this.of(user.enclosing(symbolTable) ?? user);
  }

  /** An unknown op around the user may be a table too. */
  lookup(user: Operation, name: string): Operation | undefined {
    for (let op = user.parentOp; op && !op.has(symbolTable); op = op.parentOp) {
      const found = op.definition.isRegistered ? undefined : this.of(op).lookup(name);
      if (found) return found;
    }
    return this.around(user).lookup(name);
  }
}
