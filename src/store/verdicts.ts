import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../model/errors.ts";
import { POLICY_ID } from "../model/verification.ts";
import { RESULT_FILE } from "./layout.ts";
import { readResult } from "./run-folder.ts";

const verdicts = z.array(
  z.object({
    id: z.string(),
    status: z.enum(["passed", "skipped", "failed", "inconclusive", "error"]),
    reasons: z.array(z.string()),
    producers: z.record(z.string(), z.object({ lost: z.number().nullable(), unexpectedLoss: z.boolean() })),
  }),
);

/** What a run said of its scenarios at the time. It needs only `result.json`, so old histories need not be kept. */
export function readVerdicts(path: string): z.infer<typeof verdicts> {
  const { folder, result } = readResult(path);
  const [issue] = verdicts.safeParse(result.scenarios).error?.issues ?? [];
  const policy = result.verification && {
    id: POLICY_ID,
    status: result.status,
    reasons: result.verification.reasons,
    producers: {},
  };
  if (!issue) return [...(policy ? [policy] : []), ...result.scenarios];
  throw new UsageError(
    `${join(folder, RESULT_FILE)} is damaged: scenarios.${issue.path.join(".")}: ${issue.message}`,
    "Rebuild it with `kafka-chaos report`, or fetch the run's folder again.",
  );
}
