import type { Document } from "../../document.ts";
import type { Entry } from "../../entry.ts";
import { addFacts, type Facts, noFacts, sameClaim } from "../../facts.ts";
import { TOPIC_SETTING_NAMES } from "../../settings.ts";
import { entriesIn, type Located, locate, siteIn, textIn } from "../../syntax/located.ts";
import { at, type Tree } from "../../syntax/yaml.ts";
import { refuse, unknown } from "../../value.ts";

export interface Resource extends Located {
  kind: string;
  name?: string;
  namespace?: string;
  document: Document;
}

export function resourcesIn(documents: readonly Document[], isWanted: (tree: Tree) => boolean): Resource[] {
  return documents.flatMap((document) =>
    document.trees.filter(isWanted).map((tree) => {
      const node = locate(tree, document.file);
      const [name, namespace] = ["name", "namespace"].map((key) => textIn(node, "metadata", key));
      return { kind: kindOf(tree), name, namespace, document, ...node };
    }),
  );
}

export const kindOf = (tree: Tree) => at(tree, "kind")?.text ?? "";

/** Reads resources that belong together. If a change to one of them could not be applied, all that they tell is unknown. */
export function readResources(resources: readonly { tree: Tree }[], facts: Facts, read: (facts: Facts) => void): void {
  for (const { tree } of resources) facts.resourcesRead.add(tree);
  const unapplied = resources.find(({ tree }) => tree.doubt)?.tree.doubt;
  if (!unapplied) {
    read(facts);
    return;
  }
  const doubt = unknown<never>(unapplied.reason, unapplied.site);
  const own = noFacts();
  read(own);
  const layout = { brokers: doubt, controllers: doubt, controllerMode: doubt, kafkaVersion: doubt, rackAware: doubt };
  addFacts(facts, {
    ...own,
    cluster: own.cluster.map(() => layout),
    nodes: own.nodes.map(({ broker, controller, site }) => ({
      id: null,
      broker,
      controller,
      settings: {},
      site,
      unread: doubt,
    })),
    topicEvents: own.topicEvents.map((event, index) => ({
      ...event,
      claims: sameClaim(TOPIC_SETTING_NAMES, doubt),
      sequence: `${event.sequence}:${facts.topicEvents.length + index}`,
    })),
  });
}

export function configOf(resource: Located, ...path: string[]): Entry[] {
  const config = at(resource.tree, ...path);
  if (config?.text !== undefined || config?.items) {
    refuse(siteIn(resource, ...path), `${path.join(".")} must be a map`, "Write each setting as KEY: VALUE.");
  }
  return entriesIn(resource, ...path);
}
