import { UsageError } from "../../model/errors.ts";
import { counted } from "../../model/text.ts";
import { type AddCommand, plainProgress, print } from "../context.ts";

export const clean: AddCommand = (program, context) => {
  program
    .command("clean")
    .description("remove kept clusters, and what killed runs left behind")
    .option("--all", "also remove the images that kafka-chaos built, and stop the embedded engine")
    .action(async ({ all }: { all?: boolean }) => {
      const { findEngine } = await import("../../docker/engine.ts");
      const { listGroups, sweep } = await import("../../docker/sweep.ts");
      const engine = await findEngine(plainProgress(context));
      const removed = await sweep(engine, { kept: true });
      const inUse = await listGroups(engine);
      print(
        context,
        removed.length > 0 ? `Removed ${counted(removed.length, "cluster")}.` : "Nothing was left behind.",
      );
      if (inUse.length > 0) print(context, `Left ${counted(inUse.length, "cluster")} that a run is still using.`);
      if (!all) return;

      if (inUse.length > 0) throw new UsageError("The images are in use.", "Try again when that run has ended.");
      const { removeImages } = await import("../../docker/images.ts");
      const { stopEmbedded } = await import("../../docker/embedded.ts");
      print(context, `Removed ${counted(await removeImages(engine), "image")}.`);
      if (engine.embedded && (await stopEmbedded())) print(context, "Stopped the embedded engine.");
    });
};
