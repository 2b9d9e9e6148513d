import type { Cell, Edit, Verification, VerificationFinding } from "../../model/verification.ts";
import {
  describeCost,
  describeEdit,
  describeFate,
  headline,
  pagesOf,
  policyMark,
  shownFaults,
} from "../verification.ts";
import { type Colors, paragraph, printable, type Style, statusText } from "./style.ts";
import { table } from "./table.ts";

const COLUMN_WIDTH = 30;
const FAULT_WIDTH = 48;

const FATE_COLORS = {
  survives: "green",
  "refuses writes safely": "cyan",
  unavailable: "magenta",
  "loses data": "red",
  "no promise": "yellow",
  unknown: "yellow",
} as const;

export function renderVerification(verification: Verification, style: Style): string {
  const { status, reasons, findings, trial } = verification;
  const { colors } = style;
  const sections = [
    ...grids(verification, style),
    colors.dim(
      paragraph("  ", "✗ breaks the policy. Faults marked * are outside it, and power loss is simulated.", style),
    ),
    ...findings.map((finding) => findingText(finding, style)),
    trial.notes.map((note) => colors.dim(paragraph("  Note: ", note, style))).join("\n"),
    [
      `${statusText(status, colors)}  ${headline(verification)}`,
      ...reasons.map((reason) => paragraph("  - ", reason, style)),
    ].join("\n"),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function cellText(cell: Cell | null | undefined, colors: Colors): string {
  if (!cell) return colors.dim("  ·");
  return colors[FATE_COLORS[cell.fate]](`${cell.breaksPolicy ? "✗" : " "} ${describeFate(cell)}`);
}

/** As many tables as it takes to fit the columns on the screen. */
function grids(verification: Verification, { colors, width }: Style): string[] {
  const perTable = Math.max(1, Math.floor((width - FAULT_WIDTH) / COLUMN_WIDTH));
  const rows = [undefined, ...shownFaults(verification)];
  return pagesOf(verification.columns, perTable).map((columns) =>
    table<(typeof rows)[number]>(
      [
        { title: "", cell: (row) => (row ? row.fault.title + policyMark(row.fault) : "") },
        ...columns.map(({ title, config, cells }) => ({
          title: `  ${printable(title)}`,
          cell: (row: (typeof rows)[number]) => (row ? cellText(cells[row.index], colors) : `  ${colors.bold(config)}`),
        })),
      ],
      rows,
      colors,
    ),
  );
}

function findingText({ title, certain, problems, cure }: VerificationFinding, style: Style): string {
  const { colors } = style;
  const heading = certain
    ? colors.red(`✗ ${printable(title)}`)
    : colors.yellow(`? ${printable(title)}, if that is your setting`);
  const lines = problems.map(({ fault, detail }) => paragraph("    ", `${fault}: ${detail}`, style));
  if (!cure) return [heading, ...lines, "  None of the changes that were tried met the policy."].join("\n");
  return [
    heading,
    ...lines,
    colors.green(`  Fix, ${cure.evidence}: ${cure.changes.join(" and ")}`),
    ...cure.edits.map((edit) => editText(edit, style)),
    paragraph("    ", describeCost(cure), style),
  ].join("\n");
}

function editText(edit: Edit, style: Style): string {
  const snippet = edit.snippet.split("\n").map((line) => style.colors.bold(`      ${printable(line)}`));
  const note = edit.note ? [style.colors.dim(paragraph("      ", edit.note, style))] : [];
  return [`    ${printable(describeEdit(edit))}`, ...snippet, ...note].join("\n");
}
