interface Hole {
  start: number;
  end: number;
}

/** Looking at no more holes than this keeps the layout linear in the number of buffers. */
const MOST_HOLES = 256;

/** Lays buffers out in one block of memory, each in the tightest hole that an earlier one has left. */
export class Arena {
  size = 0;
  /** In the order of their addresses. */
  private readonly holes: Hole[] = [];

  take(bytes: number): number {
    const width = ({ start, end }: Hole): number => end - start;
    let best: Hole | undefined;
    for (const hole of this.holes) if (width(hole) >= bytes && (!best || width(hole) < width(best))) best = hole;
    const last = this.holes.at(-1);
    const hole = best ?? (last?.end === this.size ? last : { start: this.size, end: this.size });
    const offset = hole.start;
    hole.start += bytes;
    this.size = Math.max(this.size, hole.start);
    if (hole.start >= hole.end && this.holes.includes(hole)) this.holes.splice(this.holes.indexOf(hole), 1);
    return offset;
  }

  giveBack(offset: number, bytes: number): void {
    const { holes } = this;
    const freed = { start: offset, end: offset + bytes };
    let place = holes.findLastIndex(({ start }) => start < offset) + 1;
    if (holes[place]?.start === freed.end) freed.end = holes.splice(place, 1)[0].end;
    if (holes[place - 1]?.end === offset) freed.start = holes.splice(--place, 1)[0].start;
    holes.splice(place, 0, freed);
    if (holes.length <= MOST_HOLES) return;
    const smallest = holes.reduce((a, b) => (a.end - a.start <= b.end - b.start ? a : b));
    holes.splice(holes.indexOf(smallest), 1);
  }
}
