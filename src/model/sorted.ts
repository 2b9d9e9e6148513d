/** How many items at the front pass `test`, in a list where none that passes follows one that fails. */
export function countLeading<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Of events that are oldest first, the index of the last one by `time`; -1 if there is none. */
export function indexAt(events: readonly { t: number }[], time: number): number {
  return countLeading(events, ({ t }) => t <= time) - 1;
}

export function lastAt<Event extends { t: number }>(events: readonly Event[], time: number): Event | undefined {
  return events[indexAt(events, time)];
}
