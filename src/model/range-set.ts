/** A set of integers, kept as sorted, disjoint, half-open ranges. Adding near the top is cheapest. */
export class RangeSet {
  #ranges: [start: number, end: number][] = [];

  add(start: number, count: number): void {
    let end = start + count;
    let to = this.#ranges.length;
    while ((this.#ranges[to - 1]?.[0] ?? -1) > end) to--;
    let from = to;
    for (let range = this.#ranges[from - 1]; range && range[1] >= start; range = this.#ranges[--from - 1]) {
      start = Math.min(start, range[0]);
      end = Math.max(end, range[1]);
    }
    this.#ranges.splice(from, to - from, [start, end]);
  }

  get size(): number {
    return this.#ranges.reduce((sum, [start, end]) => sum + end - start, 0);
  }

  /** How many of `start` to `start + count - 1` it holds. */
  overlap(start: number, count: number): number {
    const end = start + count;
    let low = 0;
    for (let high = this.#ranges.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((this.#ranges[middle]?.[1] ?? 0) <= start) low = middle + 1;
      else high = middle;
    }
    let shared = 0;
    for (let range = this.#ranges[low]; range && range[0] < end; range = this.#ranges[++low]) {
      shared += Math.min(end, range[1]) - Math.max(start, range[0]);
    }
    return shared;
  }

  /** How many of its members `other` lacks. */
  missingFrom(other: RangeSet): number {
    return this.#ranges.reduce((sum, [start, end]) => sum + end - start - other.overlap(start, end - start), 0);
  }

  copy(): RangeSet {
    const copy = new RangeSet();
    copy.#ranges = [...this.#ranges];
    return copy;
  }
}
