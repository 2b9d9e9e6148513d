/** A record batch starts with its base offset and the length of the rest. */
const LENGTH_AT = 8;
const PREFIX_BYTES = 12;
const LAST_OFFSET_DELTA_AT = 23;
const HEADER_BYTES = 61;

export interface FlushFacts {
  /** Kafka has fsynced everything below this offset. */
  recoveryPoint: number;
  /** It fsyncs, inside the append, as soon as this many records are unsynced. */
  flushMessages: number;
  /** The most that may be dropped. */
  maxBytes: number;
}

/** Where to cut a log's active segment so that only what was never fsynced goes. Undefined if all of it was. */
export function unsyncedCut(segment: Buffer, facts: FlushFacts): { keepBytes: number; fromOffset: number } | undefined {
  const batches: { position: number; end: number; firstOffset: number; endOffset: number }[] = [];
  for (let position = 0; position + HEADER_BYTES <= segment.length; ) {
    const length = segment.readInt32BE(position + LENGTH_AT);
    const end = position + PREFIX_BYTES + length;
    if (length <= 0 || end > segment.length) break;
    const firstOffset = Number(segment.readBigInt64BE(position));
    batches.push({
      position,
      end,
      firstOffset,
      endOffset: firstOffset + segment.readInt32BE(position + LAST_OFFSET_DELTA_AT) + 1,
    });
    position = end;
  }

  const logEnd = batches.at(-1)?.endOffset ?? 0;
  const floor = Math.max(facts.recoveryPoint, logEnd - (facts.flushMessages - 1));
  const firstUnsynced = batches.find(({ firstOffset }) => firstOffset >= floor);
  if (!firstUnsynced) return undefined;
  const keepBytes = Math.max(firstUnsynced.position, segment.length - facts.maxBytes);
  const torn = batches.find(({ end }) => end > keepBytes);
  return torn && { keepBytes, fromOffset: torn.firstOffset };
}

/** Kafka's `recovery-point-offset-checkpoint`, by the name of each partition's folder. */
export function parseRecoveryPoints(checkpoint: string): Map<string, number> {
  const entries = [...checkpoint.matchAll(/^(\S+) (\d+) (\d+)$/gm)];
  return new Map(entries.map(([, topic, partition, offset]) => [`${topic}-${partition}`, Number(offset)]));
}
