import picocolors from "picocolors";
import { describeProblem } from "../../model/errors.ts";
import { type AddCommand, print } from "../context.ts";
import { addProfileOptions, type ProfileOptions, profileFrom } from "../profile-options.ts";

export const inspect: AddCommand = (program, context) => {
  addProfileOptions(program.command("inspect"))
    .description("show the durability settings in production config, and where each comes from")
    .option("--json", "print the whole profile as JSON")
    .action(async (files: string[], options: ProfileOptions & { json?: boolean }) => {
      const profile = await profileFrom(files, options, context);
      const { renderJson, renderTable } = await import("../../profile/render.ts");
      print(context, options.json ? renderJson(profile) : renderTable(profile, picocolors.createColors(context.color)));
      for (const warning of profile.warnings) context.stderr.write(`warning: ${describeProblem(warning)}\n`);
    });
};
