import type { Change, Comparison } from "../../model/comparison.ts";
import { counted } from "../../model/text.ts";
import { paragraph, printable, type Style } from "./style.ts";

const LABELS: Record<Change["kind"], [text: string, color: "red" | "yellow" | "green" | "dim"]> = {
  "new-loss": ["NEW LOSS", "red"],
  worse: ["WORSE", "red"],
  vanished: ["VANISHED", "yellow"],
  "now-skipped": ["NOW SKIPPED", "yellow"],
  changed: ["changed", "yellow"],
  "allowed-loss": ["allowed loss", "yellow"],
  fixed: ["fixed", "green"],
  added: ["added", "dim"],
};
const LABEL_WIDTH = 14;

export function renderComparison({ regressed, changes, unchanged }: Comparison, style: Style): string {
  const { colors } = style;
  const lines = changes.flatMap((change) => {
    const [label, color] = LABELS[change.kind];
    const statuses = change.old === change.new ? change.new : `${change.old ?? "absent"} → ${change.new ?? "absent"}`;
    const head = `${colors[color](colors.bold(label.padEnd(LABEL_WIDTH)))}${printable(change.id)}: ${statuses}`;
    return change.detail ? [head, paragraph(" ".repeat(LABEL_WIDTH), change.detail, style)] : [head];
  });

  const untested = changes.filter(({ kind }) => kind === "vanished" || kind === "now-skipped").length;
  const same = Object.entries(unchanged).map(([status, count]) => `${count} ${status}`);
  const closing = [
    same.length > 0 && `Unchanged: ${same.join(", ")}.`,
    untested > 0 && colors.yellow(colors.bold(`WARNING: ${counted(untested, "scenario")} no longer tested.`)),
    regressed ? colors.red("The new run is worse than the old.") : "No new unexpected loss, and no worse status.",
  ];
  return [lines, closing.filter(Boolean)].flatMap((part) => part.join("\n") || []).join("\n\n");
}
