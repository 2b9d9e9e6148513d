import { Command, CommanderError } from "commander";
import { ExplainedError, messageOf, UsageError } from "../model/errors.ts";
import { EXIT_CODES } from "../model/status.ts";
import { TOOL_VERSION } from "../package-info.ts";
import { COMMANDS } from "./commands/index.ts";
import type { Context } from "./context.ts";

export async function main(context: Context): Promise<number> {
  const program = new Command("kafka-chaos")
    .description("Chaos tests for Kafka durability settings, against real brokers in Docker")
    .version(TOOL_VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => context.stdout.write(text),
      writeErr: (text) => context.stderr.write(text),
    });
  for (const addCommand of COMMANDS) addCommand(program, context);

  try {
    await program.parseAsync(context.args, { from: "user" });
  } catch (error) {
    if (!context.signal.aborted) return reportFailure(error, context);
  }
  return context.signal.aborted ? EXIT_CODES.interrupted : context.exitCode;
}

export function reportFailure(error: unknown, { stderr, env }: Context): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  stderr.write(`${messageOf(error)}\n`);
  if (error instanceof ExplainedError && error.hint) stderr.write(`  ${error.hint}\n`);
  if (env.KAFKA_CHAOS_DEBUG && error instanceof Error) stderr.write(`${error.stack}\n`);
  return error instanceof UsageError ? EXIT_CODES.usage : EXIT_CODES.error;
}
