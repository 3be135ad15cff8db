export interface Link<T> {
  previous: T | undefined;
  next: T | undefined;
}

/** An intrusive list: its nodes hold the links, so inserting and removing take constant time. */
export class LinkedList<T extends Link<T>> {
  first: T | undefined = undefined;
  last: T | undefined = undefined;

  /** Without a `before`, appends. */
  protected link(node: T, before?: T): void {
    node.next = before;
    node.previous = before ? before.previous : this.last;
    if (node.previous) node.previous.next = node;
    else this.first = node;
    if (before) before.previous = node;
    else this.last = node;
  }

  protected unlink(node: T): void {
    if (node.previous) node.previous.next = node.next;
    else this.first = node.next;
    if (node.next) node.next.previous = node.previous;
    else this.last = node.previous;
    node.previous = undefined;
    node.next = undefined;
  }

  protected snapshot(): T[] {
    const nodes: T[] = [];
    for (let node = this.first; node; node = node.next) nodes.push(node);
    return nodes;
  }
}
