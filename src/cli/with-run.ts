import { resolve } from "node:path";
import type { RunResult } from "../model/result.ts";
import { EXIT_CODES } from "../model/status.ts";
import { renderSummary } from "../report/terminal/index.ts";
import { runInfo } from "../run/info.ts";
import type { SuiteOptions } from "../run/suite.ts";
import { assertFree, claimRunFolder } from "../store/run-folder.ts";
import { type Context, print } from "./context.ts";
import { Display, styleOf } from "./display.ts";
import { shownPath } from "./paths.ts";
import { publish } from "./publish.ts";

export interface RunSetting {
  /** For the default folder's name. */
  name: string;
  output: string | undefined;
  /** The command that runs it again. */
  args: readonly string[];
  brief?: boolean;
  /** `none` where there is nothing to run, and `set up` to install an engine if there is no other. */
  engine?: "none" | "set up" | undefined;
}

/** What every command that runs scenarios does around them: engine, folder, live display, summary and exit code. */
export async function withRun(
  { name, output, args, brief, engine: need }: RunSetting,
  context: Context,
  work: (suite: SuiteOptions, display: Display) => Promise<RunResult>,
): Promise<void> {
  const { cwd, env } = context;
  const chosen = output === undefined ? undefined : resolve(cwd, output);
  if (chosen !== undefined) assertFree(chosen);

  const display = new Display(context, { brief });
  try {
    // Docker's libraries are slow to load, and a bad file is reported without them.
    const { findEngine } = await import("../docker/engine.ts");
    const engine = need === "none" ? undefined : await findEngine(display, { setUp: need === "set up" });
    const folder = claimRunFolder(chosen, cwd, name);
    const result = await work(
      { engine, folder, info: runInfo(args, env), progress: display, listener: display },
      display,
    );
    display.close();
    print(
      context,
      `${brief ? "\n" : ""}${renderSummary(result, styleOf(context))}\nRun folder: ${shownPath(folder, cwd)}`,
    );
    publish(folder, result, context);
    context.exitCode = EXIT_CODES[result.status];
  } finally {
    display.close();
  }
}
