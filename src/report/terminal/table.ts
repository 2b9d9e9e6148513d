import stringWidth from "string-width";
import type { Colors } from "./style.ts";

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  alignRight?: boolean;
}

export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[], colors: Colors): string {
  const lines = [
    columns.map(({ title }) => title && colors.dim(title)),
    ...rows.map((row) => columns.map(({ cell }) => cell(row))),
  ];
  const widths = columns.map((_, index) =>
    lines.reduce((widest, line) => Math.max(widest, stringWidth(line[index] ?? "")), 0),
  );
  const pad = (text: string, index: number) => {
    const padding = " ".repeat((widths[index] ?? 0) - stringWidth(text));
    return columns[index]?.alignRight ? padding + text : text + padding;
  };
  return lines.map((line) => `  ${line.map(pad).join("  ")}`.trimEnd()).join("\n");
}
