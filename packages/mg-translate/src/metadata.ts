/** A module's metadata nodes, numbered as LLVM numbers them: each before those that it refers to. */
export class MetadataTable {
  private readonly numbers = new Map<unknown, number>();
  private readonly texts: string[] = [];

  /** The name of the node for `key`, which is spelled the first time. */
  node(key: unknown, spell: () => string): string {
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.texts.push("") - 1;
      this.numbers.set(key, number);
      this.texts[number] = spell();
    }
    return `!${number}`;
  }

  readonly tuple = (contents: string): string => this.node(`!{${contents}}`, () => `!{${contents}}`);

  definitions(): string {
    return this.texts.map((text, number) => `!${number} = ${text}`).join("\n");
  }
}
