import { PORTS } from "../cluster/config.ts";
import type { KafkaNode } from "../cluster/node.ts";
import { describeNode, nodeName } from "../model/nodes.ts";
import { allEnded } from "../wait.ts";
import { type Nemesis, notApplied } from "./nemesis.ts";
import { type Filter, injectFilters } from "./packet-filter.ts";
import { those } from "./process.ts";

export type ResolvedSide = KafkaNode[] | "clients";

const ids = (nodes: KafkaNode[]) => nodes.map(({ id }) => id);
const addresses = (nodes: KafkaNode[]) => `{ ${nodes.map(({ toolbox }) => toolbox.ip).join(", ")} }`;
const clientSocket = (node: KafkaNode) => `/dev/tcp/${node.toolbox.ip}/${PORTS.client}`;
const CLIENT_PORTS = `{ ${PORTS.client}, ${PORTS.containerClient} }`;
const API_VERSIONS_REQUEST = String.raw`\0\0\0\x0a\0\x12\0\0\0\0\0\x01\0\0`;

function cutFrom(node: KafkaNode, peers: KafkaNode[], oneWay: boolean): Filter {
  return {
    node,
    output: `ip daddr ${addresses(peers)}`,
    input: oneWay ? undefined : `ip saddr ${addresses(peers)}`,
    probe: `echo >/dev/udp/${peers[0]?.toolbox.ip}/9`,
  };
}

export async function isolate(nemesis: Nemesis, nodes: KafkaNode[]): Promise<void> {
  const isolating = nodes.map((node) => {
    const others = nemesis.cluster.nodes.filter((other) => other !== node);
    if (others.length === 0) return Promise.reject(notApplied(`${describeNode(node.id)} is the only node`));
    const severs: [number[], number[]] = [[node.id], ids(others)];
    return injectFilters(nemesis, { kind: "isolate", nodes: [node], severs }, [cutFrom(node, others, false)]);
  });
  await allEnded(isolating);
}

/** One way, it drops what `from` sends to `to`. TCP needs both ways, so no connection between them works for long. */
export async function partition(nemesis: Nemesis, from: ResolvedSide, to: ResolvedSide, oneWay: boolean) {
  const name = (side: ResolvedSide) => (side === "clients" ? side : ids(side).map(nodeName).join(", "));
  const label = oneWay ? `partition ${name(from)} to ${name(to)}, one way` : `partition ${name(from)} from ${name(to)}`;

  if (from === "clients" || to === "clients") {
    const side = [from, to].flatMap((it) => (it === "clients" ? [] : it));
    const nodes = those(side, ({ spec }) => spec.broker, "has no clients");
    const filters = nodes.map((node) => ({
      node,
      input: !oneWay || from === "clients" ? `tcp dport ${CLIENT_PORTS}` : undefined,
      output: !oneWay || to === "clients" ? `tcp sport ${CLIENT_PORTS}` : undefined,
      probe: `: <${clientSocket(node)}`,
    }));
    return injectFilters(nemesis, { kind: "partition", nodes, label }, filters);
  }

  const both = from.find((node) => to.includes(node));
  if (both) throw notApplied(`${describeNode(both.id)} is on both sides`);
  const filters = from.map((node) => cutFrom(node, to, oneWay));
  return injectFilters(
    nemesis,
    { kind: "partition", nodes: [...from, ...to], label, severs: [ids(from), ids(to)] },
    filters,
  );
}

/** Drops the replication answers to and from each node that `match` picks. Heartbeats and clients are left alone. */
async function hamper(nemesis: Nemesis, kind: "throttle" | "dropPackets", nodes: KafkaNode[], match: string) {
  const replication = `${addresses(nemesis.cluster.brokers)} tcp sport ${PORTS.internal} ${match}`;
  const hampering = those(nodes, ({ spec }) => spec.broker, "replicates no topic").map((node) =>
    injectFilters(nemesis, { kind, nodes: [node] }, [
      { node, input: `ip saddr ${replication}`, output: `ip daddr ${replication}` },
    ]),
  );
  await allEnded(hampering);
}

export function throttle(nemesis: Nemesis, nodes: KafkaNode[], bytesPerSecond: number): Promise<void> {
  return hamper(nemesis, "throttle", nodes, `limit rate over ${Math.ceil(bytesPerSecond)} bytes/second`);
}

export function dropPackets(nemesis: Nemesis, nodes: KafkaNode[], percent: number): Promise<void> {
  const match = percent >= 100 ? "" : `numgen random mod 10000 < ${Math.ceil(percent * 100)}`;
  return hamper(nemesis, "dropPackets", nodes, match);
}

/** Drops only packets with data in them, so that connections stay up and requests keep arriving. */
export async function dropResponses(nemesis: Nemesis, nodes: KafkaNode[]): Promise<void> {
  const dropping = those(nodes, ({ spec }) => spec.broker, "has no clients").map((node) =>
    injectFilters(nemesis, { kind: "dropResponses", nodes: [node] }, [
      {
        node,
        output: `tcp sport ${CLIENT_PORTS} tcp flags & psh == psh`,
        probe: `exec 3<>${clientSocket(node)}; printf '${API_VERSIONS_REQUEST}' >&3; read -n 1 <&3`,
      },
    ]),
  );
  await allEnded(dropping);
}

export async function reconnect(nemesis: Nemesis, nodes: KafkaNode[]): Promise<void> {
  const faultsOn = (node: KafkaNode) => nemesis.faultsOn(node, "network");
  const faults = new Set(those(nodes, (node) => faultsOn(node).length > 0, "had no network fault").flatMap(faultsOn));
  await allEnded([...faults].map((fault) => nemesis.lift(fault)));
}
