import { parse, resolve } from "node:path";
import { UsageError } from "../model/errors.ts";
import { EXIT_CODES } from "../model/status.ts";
import { renderSummary } from "../report/terminal/index.ts";
import { runInfo } from "../run/info.ts";
import { jobsOf, shardOf } from "../run/jobs.ts";
import { type FoundScenario, findScenarios, selectScenarios } from "../scenario/find.ts";
import { parseKafkaVersion } from "../scenario/versions.ts";
import { assertFree, claimRunFolder } from "../store/run-folder.ts";
import type { RunOptions } from "./commands/run.ts";
import { type Context, print } from "./context.ts";
import { Display, styleOf } from "./display.ts";
import { shownPath } from "./paths.ts";
import { publish } from "./publish.ts";

const DEMONSTRATION = "config-matrix";

export async function runScenarios(given: string[], options: RunOptions, context: Context): Promise<void> {
  const { cwd, env } = context;
  const { grep, tag, shard, bail, keep, demo } = options;
  const paths = given.length === 0 && demo && !grep && !tag && !shard ? [DEMONSTRATION] : given;
  const selected = selectScenarios(findScenarios(paths, cwd), options);
  const kafka = options.kafka?.map((version) => parseKafkaVersion(version));
  const allJobs = jobsOf(
    selected.map(({ plan }) => plan),
    { ...options, kafka },
  );
  const jobs = shard ? shardOf(allJobs, shard) : allJobs;
  if (keep && jobs.length > 1)
    throw new UsageError("--keep leaves a cluster up, so it takes one scenario, run once.", "Name one.");
  const output = options.output === undefined ? undefined : resolve(cwd, options.output);
  if (output !== undefined) assertFree(output);

  const display = new Display(context);
  try {
    // Docker's libraries are slow to load, and a bad file is reported without them.
    const [{ findEngine }, { runSuite }] = await Promise.all([
      import("../docker/engine.ts"),
      import("../run/suite.ts"),
    ]);
    const engine = jobs.length > 0 ? await findEngine(display, { setUp: demo === true }) : undefined;
    const folder = claimRunFolder(output, cwd, nameOf(selected));
    const info = {
      ...runInfo(rerunArguments(paths, options), env),
      ...(shard && { shard: { ...shard, selection: allJobs.map(({ id }) => id) } }),
    };
    const result = await runSuite(jobs, { engine, folder, info, progress: display, listener: display, bail, keep });
    display.close();
    print(context, `${renderSummary(result, styleOf(context))}\nRun folder: ${shownPath(folder, cwd)}`);
    publish(folder, result, context);
    context.exitCode = EXIT_CODES[result.status];
  } finally {
    display.close();
  }
}

function nameOf([first, ...others]: FoundScenario[]): string {
  return first && others.length === 0 ? parse(first.file).name : "suite";
}

/** Without `--output`, whose folder a second run could not use. */
function rerunArguments(paths: string[], { kafka, image, grep, tag, repeat, shard }: RunOptions): string[] {
  const flags = {
    kafka: kafka?.join(),
    image,
    grep,
    tag: tag?.join(),
    repeat,
    shard: shard && `${shard.index}/${shard.total}`,
  };
  return [
    "run",
    ...paths,
    ...Object.entries(flags).flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : [])),
  ];
}
