import { getOrAdd } from "../../model/maps.ts";
import type { ExpectationResult, Findings } from "../../model/result.ts";
import { type Colors, printable, statusText } from "./style.ts";
import { type Column, table } from "./table.ts";

const MAX_NAMES = 3;

interface Row extends Omit<ExpectationResult, "name"> {
  place: string;
  names: string[];
}

/** Each expectation beside what was seen. Those that were met in the same words share a line. */
export function expectationsTable({ steps, expectations }: Findings, colors: Colors): string | undefined {
  const all = [
    ...steps.flatMap((step, index) => step.expectations.map((result) => ({ ...result, place: `step ${index + 1}` }))),
    ...expectations.filter(({ met }) => met !== null).map((result) => ({ ...result, place: "the end" })),
  ];
  const rows = new Map<string, Row>();
  for (const { name, ...row } of all) {
    getOrAdd(rows, JSON.stringify([row, row.met || name]), (): Row => ({ ...row, names: [] })).names.push(name);
  }
  if (rows.size === 0) return undefined;

  const columns: Column<Row>[] = [
    {
      title: "  At",
      cell: ({ met, place }) => statusText(met ? "passed" : met === null ? "inconclusive" : "failed", colors, place),
    },
    {
      title: "Of",
      cell: ({ names }) =>
        printable(names.length > MAX_NAMES ? `${names[0]} and ${names.length - 1} more` : names.join(", ")),
    },
    { title: "Expected", cell: ({ expected }) => printable(expected) },
    { title: "Seen", cell: ({ seen, met }) => (met ? printable(seen) : colors.bold(printable(seen))) },
  ];
  return table(columns, [...rows.values()], colors);
}
