import type { RunResult } from "../../model/result.ts";
import { describeExploration } from "../exploration.ts";
import type { ReportOptions } from "./table.ts";
import { verificationSections } from "./verification.ts";

/** The commands that write their own scenarios open the report with their own conclusions. */
export function openingOf({ verification, exploration }: RunResult): ReportOptions {
  if (verification)
    return { title: "Kafka durability: your config under attack", leading: verificationSections(verification) };
  if (!exploration) return {};
  const [title = "", ...notes] = describeExploration(exploration);
  const paragraphs = exploration.finding?.steps.map((step, index) => `Step ${index + 1}: ${step}`);
  return { title: "Kafka durability: a random search", leading: [{ title, paragraphs, notes }] };
}
