import { posix } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type Docker from "dockerode";
import tar from "tar-stream";

/** Contents by path. */
export type Files = Record<string, Buffer | string>;

/** Copies files to absolute paths under /var, open to all, as the image's user may have any id. */
export async function copyIn(container: Docker.Container, files: Files): Promise<void> {
  const pack = tar.pack();
  const folders = new Set<string>();
  for (const [path, content] of Object.entries(files)) {
    const parts = posix.relative("/var", path).split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      const name = parts.slice(0, depth).join("/");
      if (!folders.has(name)) pack.entry({ name, type: "directory", mode: 0o777 });
      folders.add(name);
    }
    pack.entry({ name: parts.join("/"), mode: 0o666 }, content);
  }
  pack.finalize();
  await container.putArchive(await buffer(pack), { path: "/var" });
}

/** The regular files of a tar stream, one at a time. */
export async function* untar(archive: NodeJS.ReadableStream | Readable): AsyncGenerator<[string, Buffer]> {
  const extract = tar.extract();
  archive.on("error", (error) => extract.destroy(error));
  archive.pipe(extract);
  for await (const entry of extract) {
    const content = await buffer(entry);
    if (entry.header.type === "file") yield [entry.header.name, content];
  }
}
