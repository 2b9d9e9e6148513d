import type { Fate, Cell as Verdict, Verification, VerificationFinding } from "../../model/verification.ts";
import {
  describeCost,
  describeEdit,
  describeFate,
  headline,
  pagesOf,
  policyMark,
  shownFaults,
} from "../verification.ts";
import type { Phrase, Section, Tone } from "./table.ts";

const COLUMNS_PER_TABLE = 4;

const TONES: Record<Fate, Tone> = {
  survives: "good",
  "refuses writes safely": "warning",
  unavailable: "warning",
  "loses data": "loss",
  "no promise": "neutral",
  unknown: "doubt",
};

/** What a report of `verify` opens with: topic group against fault, then each finding with its fix. */
export function verificationSections(verification: Verification): Section[] {
  const { findings, reasons, trial } = verification;
  const grids = pagesOf(verification.columns, COLUMNS_PER_TABLE).map((columns) => ({
    columns: ["Fault", ...columns.map(({ title, config }) => `${title} (${config})`)],
    rows: shownFaults(verification).map(({ fault, index }) => [
      fault.title + policyMark(fault),
      ...columns.map(({ cells }) => verdictPhrase(cells[index])),
    ]),
  }));
  const notes = [
    "Faults marked * are outside the policy. Power loss is simulated.",
    ...trial.notes,
    "The scenarios below also hold the candidate fixes, and an unsafe control that is meant to lose data.",
  ];
  return [
    { title: headline(verification), paragraphs: reasons, tables: grids, notes },
    ...findings.map(findingSection),
  ];
}

function verdictPhrase(cell: Verdict | null | undefined): Phrase {
  if (!cell) return { text: "–" };
  return {
    text: describeFate(cell),
    tone: TONES[cell.fate],
    note: cell.breaksPolicy ? "breaks the policy" : undefined,
  };
}

function findingSection({ title, certain, problems, cure }: VerificationFinding): Section {
  const tables = [{ columns: ["Fault", "What happened"], rows: problems.map(({ fault, detail }) => [fault, detail]) }];
  const heading = certain ? title : `${title}, if that is your setting`;
  if (!cure) return { title: heading, tables, notes: ["None of the changes that were tried met the policy."] };
  return {
    title: heading,
    paragraphs: [`Fix, ${cure.evidence}: ${cure.changes.join(" and ")}. ${describeCost(cure)}`],
    tables,
    snippets: cure.edits.map((edit) => ({
      caption: [describeEdit(edit), edit.note].filter(Boolean).join(" "),
      code: edit.snippet,
    })),
  };
}
