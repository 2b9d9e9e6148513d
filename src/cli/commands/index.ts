import type { AddCommand } from "../context.ts";
import { init } from "./init.ts";
import { inspect } from "./inspect.ts";
import { list } from "./list.ts";
import { validate } from "./validate.ts";

export const COMMANDS: AddCommand[] = [list, validate, init, inspect];
