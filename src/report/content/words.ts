import type { Cause, FaultResult, Findings, ProducerResult, RunResult } from "../../model/result.ts";
import type { Status } from "../../model/status.ts";
import { type Judgements, type Verdict, withoutComfort } from "../../model/timeline.ts";
import type { Phrase, Tone } from "./table.ts";

export const JUDGEMENTS: [keyof Judgements, string][] = [
  ["durability", "Durability"],
  ["writeAvailability", "Write availability"],
  ["consumerAvailability", "Consumer availability"],
  ["duplicates", "Duplicates"],
];

export const CAUSES: Record<Cause, string> = {
  "unreplicated-write": "the leader changed before its followers had them",
  "unclean-election": "an out-of-date replica became leader",
  "unsynced-data": "a simulated power loss came before the fsync",
  "disk-lost": "a broker with an empty disk became leader",
  client: "the client reported writes that were never stored",
  unexplained: "UNEXPLAINED",
};

const VERDICT_TONES: Record<Verdict, Tone> = {
  "lost data": "loss",
  "missed records": "loss",
  stopped: "warning",
  stalled: "warning",
  interrupted: "caution",
  duplicated: "warning",
  unknown: "doubt",
  survived: "good",
  "kept writing": "good",
  "kept reading": "good",
  "no duplicates": "good",
  "not exposed": "neutral",
  "no promise": "neutral",
  "not tested": "neutral",
};

const OUTCOMES: Record<Status, Phrase> = {
  passed: { text: "as expected", tone: "expected" },
  failed: { text: "failed", tone: "failure" },
  error: { text: "error", tone: "doubt" },
  inconclusive: { text: "inconclusive", tone: "doubt" },
  skipped: { text: "skipped", tone: "neutral" },
};

export function verdictPhrase(verdict: Verdict): Phrase {
  return { text: verdict, tone: VERDICT_TONES[verdict] };
}

export function outcomePhrase(status: Status): Phrase {
  return OUTCOMES[status];
}

/** A status can worsen after the check, as when a history fails its checksum. Its good news must go with it. */
export function withoutFalseComfort(run: RunResult): RunResult {
  const doubt = (producer: ProducerResult): ProducerResult =>
    producer.durability === "survived" ? { ...producer, durability: "unknown" } : producer;
  const scenarios = run.scenarios.map((scenario) => {
    if (scenario.sound && (scenario.status === "passed" || scenario.status === "failed")) return scenario;
    const producers = Object.entries(scenario.producers).map(([name, producer]) => [name, doubt(producer)]);
    return { ...withoutComfort(scenario), producers: Object.fromEntries(producers) };
  });
  return { ...run, scenarios };
}

export function lostIn({ losses }: Findings): number {
  return losses.reduce((sum, { count }) => sum + count, 0);
}

export function hasUnexpectedLoss({ producers }: Findings): boolean {
  return Object.values(producers).some(({ unexpectedLoss }) => unexpectedLoss);
}

export function expectedness(isUnexpected: boolean): string {
  return isUnexpected ? "NOT expected" : "allowed by the scenario";
}

export function buildOf({ kafka, repeat }: Findings): string {
  return `Kafka ${kafka}${repeat > 1 ? `, run ${repeat}` : ""}`;
}

/** The settings that decide what an acknowledgement is worth. */
export function settingsOf({ topics }: Findings, { topic, acks, idempotent }: ProducerResult): string {
  const { replicas, minIsr, config } = topics[topic] ?? {};
  const settings = [
    `acks=${acks}`,
    replicas?.[0] && `RF ${replicas[0].length}`,
    minIsr && `min ISR ${minIsr}`,
    config?.["unclean.leader.election.enable"] === "true" && "unclean elections",
    idempotent && "idempotent",
  ];
  return settings.filter(Boolean).join(", ");
}

export function faultLabel({ kind, label }: FaultResult): string {
  return kind === "powerLoss" && !label.includes("simulated") ? `${label} (simulated)` : label;
}

export function utc(isoTime: string): string {
  return isoTime.replace(/T(\d\d:\d\d:\d\d).*Z$/, " $1 UTC");
}

export function milliseconds(value: number): string {
  return `${value >= 100 ? Math.round(value) : value} ms`;
}

/** Folders are unique in a run, and hold only what an anchor may. */
export function anchorOf({ folder }: { folder: string }): string {
  return `scenario-${folder}`;
}
