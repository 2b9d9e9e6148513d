import { Option } from "commander";
import { describeProblem } from "../../model/errors.ts";
import type { Policy } from "../../model/verification.ts";
import type { AddCommand } from "../context.ts";
import { addMirrorOptions, type MirrorOptions, OUTPUT_OPTION, withoutOutput } from "../options.ts";
import { addProfileOptions, type ProfileOptions, profileFrom } from "../profile-options.ts";

interface VerifyOptions extends ProfileOptions, MirrorOptions {
  policy: Policy;
  output?: string;
}

export const verify: AddCommand = (program, context) => {
  addMirrorOptions(addProfileOptions(program.command("verify")))
    .description("rebuild production config in Docker, attack it, and prove a fix for what breaks")
    .addOption(
      new Option("--policy <policy>", "strict also demands surviving power loss")
        .choices(["default", "strict"])
        .default("default"),
    )
    .option(...OUTPUT_OPTION)
    .action(async (files: string[], options: VerifyOptions) => {
      const profile = await profileFrom(files, options, context);
      for (const warning of profile.warnings) context.stderr.write(`warning: ${describeProblem(warning)}\n`);
      const { planCampaign } = await import("../../verify/campaign.ts");
      const campaign = planCampaign(profile, options.policy, options);

      const { withRun } = await import("../with-run.ts");
      const setting = { name: "verify", output: options.output, args: withoutOutput(context.args), brief: true };
      await withRun(setting, context, async (suite, display) => {
        display.print(`Attacking a copy of your set-up in ${campaign.battery.length} ways`);
        return (await import("../../verify/verify.ts")).verify(campaign, suite);
      });
    });
};
