import type { AddCommand } from "../context.ts";

export const COMMANDS: AddCommand[] = [];
