import type { RunResult, ScenarioResult } from "../../model/result.ts";
import { counted, formatCount } from "../../model/text.ts";
import { describeOutage, longest } from "../../model/timeline.ts";
import { lossGroupsOf } from "./losses.ts";
import { inRuns, type Repeats, repeatsOf, worstOf } from "./overview.ts";
import type { Phrase, Tone } from "./table.ts";
import { anchorOf, CAUSES, expectedness, hasUnexpectedLoss, lostIn, settingsOf } from "./words.ts";

const MAX_REASON_LENGTH = 200;

/** One answer of the first screen: of a suite it lists scenarios, and of one scenario its producers. */
export interface Digest {
  title: string;
  tone: Tone;
  items: Phrase[];
}

type Lists = Record<"lost" | "stopped" | "survived", Phrase[]>;

export function digestsOf(run: RunResult): { concerns: Digest[]; answers: Digest[] } {
  const groups = repeatsOf(run);
  const hasVersions = new Set(run.scenarios.map(({ kafka }) => kafka)).size > 1;
  const name = (scenario: ScenarioResult): Phrase => ({
    text: scenario.name + (hasVersions ? ` (Kafka ${scenario.kafka})` : ""),
    link: `#${anchorOf(scenario)}`,
  });
  const withStatus = (...statuses: string[]) =>
    groups.flatMap((runs) => {
      const alike = runs.filter(({ status }) => statuses.includes(status));
      const [first] = alike;
      return first ? { ...name(first), note: notes(inRuns(alike.length, runs), brief(first.reasons[0] ?? "")) } : [];
    });

  const [only, ...others] = run.scenarios;
  const { lost, stopped, survived } = only && others.length === 0 ? byProducer(only) : byScenario(groups, name);
  const concerns: Digest[] = [
    { title: "Not as expected", tone: "failure", items: withStatus("failed") },
    { title: "No verdict", tone: "doubt", items: withStatus("error", "inconclusive") },
    { title: "Skipped", tone: "neutral", items: withStatus("skipped") },
  ];
  return {
    concerns: concerns.filter(({ items }) => items.length > 0),
    answers: [
      { title: "Lost data", tone: "loss", items: lost },
      { title: "Stopped writes", tone: "warning", items: stopped },
      { title: "Survived with its data", tone: "good", items: survived },
    ],
  };
}

/** What an empty list means. With scenarios undecided, it does not mean that nothing happened. */
export function emptyDigestText({ scenarios }: RunResult): string {
  const ran = scenarios.filter(({ status }) => status !== "skipped");
  const isUndecided = ran.length === 0 || ran.some(({ judgements }) => judgements.durability.verdict === "unknown");
  return isUndecided ? "Not known." : "None in this run.";
}

function byScenario(groups: readonly Repeats[], name: (scenario: ScenarioResult) => Phrase): Lists {
  const lists: Lists = { lost: [], stopped: [], survived: [] };
  for (const runs of groups) {
    const lossy = runs.filter(lostIn);
    if (lossy[0]) {
      const lost = counted(
        lossy.reduce((sum, run) => sum + lostIn(run), 0),
        "record",
      );
      const note = notes(lost, inRuns(lossy.length, runs), expectedness(lossy.some(hasUnexpectedLoss)));
      lists.lost.push({ ...name(lossy[0]), link: `#${lossGroupsOf(lossy[0])[0]?.anchor}`, note });
    }
    const outage = longest(runs.flatMap((run) => run.writeAvailability.map(({ longestOutage }) => longestOutage)));
    if (outage) {
      const note = notes(`for ${describeOutage(outage)}`, worstOf(runs, "writeAvailability").note);
      lists.stopped.push({ ...name(runs[0]), note });
    }
    if (runs.every(({ judgements }) => judgements.durability.verdict === "survived")) {
      const found = runs.flatMap(({ producers }) =>
        Object.values(producers).map((producer) => (producer.durability === "survived" ? producer.acked : 0)),
      );
      const note = notes(readBack(found.reduce((sum, count) => sum + count)), inRuns(runs.length, runs));
      lists.survived.push({ ...name(runs[0]), note });
    }
  }
  return lists;
}

function byProducer(scenario: ScenarioResult): Lists {
  const lists: Lists = { lost: [], stopped: [], survived: [] };
  const losses = lossGroupsOf(scenario);
  for (const [name, producer] of Object.entries(scenario.producers)) {
    const settings = settingsOf(scenario, producer);
    const text = scenario.matrix?.some((cell) => cell.producer === name) ? settings : `${name} (${settings})`;
    const loss = losses.find((group) => group.producer === name);
    const outage = scenario.writeAvailability.find((it) => it.producer === name)?.longestOutage;
    if (loss) {
      const lost = `${formatCount(producer.lost ?? 0)} of ${counted(producer.acked, "record")}: ${CAUSES[loss.cause]}`;
      lists.lost.push({ text, link: `#${loss.anchor}`, note: notes(lost, expectedness(producer.unexpectedLoss)) });
    }
    if (outage) lists.stopped.push({ text, note: `for ${describeOutage(outage)}` });
    if (producer.durability === "survived") lists.survived.push({ text, note: readBack(producer.acked) });
  }
  return lists;
}

function readBack(records: number): string {
  return `${counted(records, "record")} acknowledged, and all read back`;
}

function notes(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

function brief(reason: string): string {
  return reason.length > MAX_REASON_LENGTH ? `${reason.slice(0, MAX_REASON_LENGTH)}…` : reason;
}
