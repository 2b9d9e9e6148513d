import { scaleLinear, scaleLog } from "d3-scale";
import type { Span, Timeline } from "../../model/timeline.ts";
import { type Content, type Markup, markup } from "../markup.ts";

const HEIGHT = 40;
const TICKS = 8;
const LATENCY_FLOOR_MS = 0.5;

/**
 * Places things along a timeline, in shares of its width. Text is laid out by the browser and only shapes are
 * stretched, so one drawing serves a phone, a screen and paper.
 */
export class Tracks {
  readonly #timeline: Timeline;
  readonly #percent;
  readonly #latency;
  readonly slowestMs: number;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
    this.#percent = scaleLinear([timeline.start, timeline.end], [0, 100]).clamp(true);
    const slowest = timeline.producers.map(({ latencyMs }) => Math.max(...latencyMs.map((value) => value ?? 0)));
    this.slowestMs = Math.max(10, ...slowest);
    this.#latency = scaleLog([LATENCY_FLOOR_MS, this.slowestMs], [HEIGHT - 2, 2]).clamp(true);
  }

  place({ start, end }: Span): string {
    const [left, right] = [this.#percent(start), this.#percent(end)];
    return `left:${+left.toFixed(2)}%;width:${+(right - left).toFixed(2)}%`;
  }

  bar(className: string, span: Span, title: string, label?: string): Markup {
    const text = label && markup`<span>${label}</span>`;
    return markup`<div class="bar ${className}" style="${this.place(span)}" title="${title}">${text}</div>`;
  }

  axis(): Markup[] {
    return this.#percent
      .ticks(TICKS)
      .map((time) => markup`<b style="left:${+this.#percent(time).toFixed(2)}%">${time / 1000}s</b>`);
  }

  /** A column for each bucket, on the series' own scale. */
  columns(className: string, series: readonly number[]): Content {
    const peak = Math.max(...series);
    if (peak <= 0) return undefined;
    const heights = series.map((value) => HEIGHT - Math.ceil((value / peak) * (HEIGHT - 2)));
    const steps = heights.map((y, index) => (y === heights[index - 1] ? "" : `H${index}V${y}`)).join("");
    return this.#drawing(className, `M0 ${HEIGHT}${steps}H${series.length}V${HEIGHT}Z`);
  }

  /** On one logarithmic scale for all producers. The line breaks where no send succeeded. */
  latency(series: readonly (number | null)[]): Content {
    const path = series.map((value, index) => {
      if (value === null) return "";
      const y = Math.round(this.#latency(Math.max(value, LATENCY_FLOOR_MS)));
      return (series[index - 1] ?? null) === null ? `M${index} ${y}h1` : `V${y}h1`;
    });
    return this.#drawing("latency", path.join(""));
  }

  /** Stretches of buckets that hold something. Failing sends are slow, so gaps up to `gapMs` are bridged. */
  stretches(series: readonly number[], gapMs: number): (Span & { count: number })[] {
    const { start: origin, bucketMs } = this.#timeline;
    const stretches: (Span & { count: number })[] = [];
    for (const [index, count] of series.entries()) {
      if (count === 0) continue;
      const start = origin + index * bucketMs;
      const last = stretches.at(-1);
      if (last && start - last.end <= Math.max(gapMs, 1)) {
        Object.assign(last, { end: start + bucketMs, count: last.count + count });
      } else stretches.push({ start, end: start + bucketMs, count });
    }
    return stretches;
  }

  #drawing(className: string, path: string): Markup {
    const { start, end, bucketMs } = this.#timeline;
    const box = `0 0 ${+((end - start) / bucketMs).toFixed(2)} ${HEIGHT}`;
    return markup`<svg class="${className}" viewBox="${box}" preserveAspectRatio="none" aria-hidden="true"><path d="${path}"/></svg>`;
  }
}
