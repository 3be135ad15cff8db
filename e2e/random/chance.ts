/** Choices that follow from a seed. */
export class Chance {
  constructor(private state: number) {}

  /** In [0, 1): a counter, scrambled. */
  fraction(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const mixed = [0x85ebca6b, 0xc2b2ae35].reduce((x, factor) => Math.imul(x ^ (x >>> 15), factor), this.state);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  odds(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.fraction() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
