import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../support/cli.ts";
import { engine, ONE_NODE, runText } from "../support/docker.ts";

/** Confluent's folder, another user, an entrypoint of its own, and no shell. */
const secondLayout = (base) => `FROM ${base}
USER root
RUN mkdir -p /usr/share/java && mv /opt/kafka/libs /usr/share/java/kafka && rm -f /bin/sh /bin/ash /bin/dash /bin/bash
USER 4242
ENTRYPOINT ["/etc/vendor/run"]
CMD ["--its-own-argument"]
`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A real registry on loopback: Debian's program where the engine can pull nothing, else Docker's own image. */
async function startRegistry({ docker, embedded }) {
  const address = `127.0.0.1:${await freePort()}`;
  if (embedded) {
    const config = `version: 0.1\nstorage: { filesystem: { rootdirectory: data } }\nhttp: { addr: "${address}" }\n`;
    const cwd = scratch({ "config.yml": config });
    const registry = spawn("docker-registry", ["serve", join(cwd, "config.yml")], { cwd, stdio: "ignore" });
    onTestFinished(() => void registry.kill());
  } else {
    await finished((await docker.pull("registry:2")).resume());
    const PortBindings = { "5000/tcp": [{ HostIp: "127.0.0.1", HostPort: address.split(":")[1] }] };
    const registry = await docker.createContainer({ Image: "registry:2", HostConfig: { PortBindings } });
    onTestFinished(() => registry.remove({ force: true, v: true }));
    await registry.start();
  }
  await vi.waitFor(() => fetch(`http://${address}/v2/`), { timeout: 30_000 });
  return address;
}

async function removeImage(docker, name) {
  const { Id } = await docker.getImage(name).inspect();
  for (const { ParentId, RepoTags } of await docker.listImages()) {
    if (ParentId === Id) await docker.getImage(RepoTags[0]).remove();
  }
  await docker.getImage(name).remove();
}

test("an image with another layout is pulled with progress and runs, and a failed pull says why", async () => {
  const found = await engine();
  const { docker, brokerImage } = found;
  const registry = await startRegistry(found);
  const image = `${registry}/vendor/kafka:latest`;
  const context = scratch({ Dockerfile: secondLayout(brokerImage) });
  await finished(
    (await docker.buildImage({ context, src: ["Dockerfile"] }, { t: image, networkmode: "none" })).resume(),
  );
  await finished((await docker.getImage(image).push({ authconfig: { username: "" } })).resume());
  await removeImage(docker, image);

  const { code, stdout, scenario } = await runText(`${ONE_NODE}steps: [{ restart: 1 }, { expect: { safe: acked } }]`, [
    "--image",
    image,
  ]);
  await removeImage(docker, image);
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/Pulling .*: \d+ of \d+ layers/);
  expect(scenario).toMatchObject({
    kafka: "4.3.2",
    cluster: { image },
    producers: { safe: { durability: "survived" } },
  });

  const failed = await runText(ONE_NODE, ["--image", `${registry}/vendor/kafka:absent`]);
  expect(failed.code).toBe(4);
  expect(failed.scenario.reasons[0]).toMatch(/^Could not pull .*absent: .*(not found|manifest unknown)/);
});

test("an image with no Kafka in it gets a clear error", async () => {
  const { code, scenario } = await runText(ONE_NODE, ["--image", (await engine()).toolboxImage]);
  expect(code).toBe(4);
  expect(scenario.reasons[0]).toContain("holds no Kafka that can be run: it has no java");
});
