import type { AddCommand } from "../context.ts";
import { check } from "./check.ts";
import { clean } from "./clean.ts";
import { doctor } from "./doctor.ts";
import { init } from "./init.ts";
import { inspect } from "./inspect.ts";
import { list } from "./list.ts";
import { run } from "./run.ts";
import { setup } from "./setup.ts";
import { validate } from "./validate.ts";

export const COMMANDS: AddCommand[] = [run, list, validate, init, inspect, check, setup, doctor, clean];
