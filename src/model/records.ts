import { NOBODY, type RecordRun } from "./history.ts";

const FILLER = " abcdefghijklmnopqrstuvwxyz";

/**
 * Writes and recognises record values: `<producer's index>.<sequence number>`, padded to the producer's size.
 * A value counts as a record only if every byte is as written.
 */
export class RecordCodec {
  readonly #fillers: string[];

  constructor(producers: readonly { recordBytes: number }[]) {
    this.#fillers = producers.map(({ recordBytes }) => "".padEnd(recordBytes, FILLER));
  }

  encode(producer: number, sequence: number): string {
    const identity = `${producer}.${sequence}`;
    return identity + (this.#fillers[producer] ?? "").slice(0, -identity.length);
  }

  /** Adds a record that was read at `offset` to `runs`. */
  append(runs: RecordRun[], value: string, offset: number, leaderEpoch: number): void {
    const match = /^(\d{1,4})\.(\d{1,15})/.exec(value);
    const [producer, sequence] = [Number(match?.[1]), Number(match?.[2])];
    const intact = producer < this.#fillers.length && value === this.encode(producer, sequence);
    appendRun(runs, intact ? [producer, sequence, 1, offset, leaderEpoch] : [NOBODY, offset, 1, offset, leaderEpoch]);
  }
}

/** Joins `run` to the last one where it continues it, so that one log has one spelling. */
export function appendRun(runs: RecordRun[], run: RecordRun): void {
  const last = runs.at(-1);
  const continues =
    last?.[0] === run[0] && last[1] + last[2] === run[1] && last[3] + last[2] === run[3] && last[4] === run[4];
  if (continues) last[2] += run[2];
  else runs.push(run);
}

export function endOffsetOf(runs: readonly RecordRun[]): number {
  const last = runs.at(-1);
  return last ? last[3] + last[2] : 0;
}
