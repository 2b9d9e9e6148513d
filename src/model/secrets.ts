import type { Plan } from "./plan.ts";

const SECRET_KEY = /passw|passphrase|secret|jaas|credential|user\.info|(key|token)$/i;
const HIDDEN = "[hidden]";

export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}

export function hideSecrets<Value extends string | null>(
  config: Record<string, Value>,
): Record<string, Value | string> {
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, isSecretKey(key) ? HIDDEN : value]));
}

/** The plan as a run's folder may hold it. */
export function withoutSecrets(plan: Plan): Plan {
  const { cluster, topics, producers, steps } = plan;
  return {
    ...plan,
    cluster: {
      ...cluster,
      config: hideSecrets(cluster.config),
      brokerConfig: hideSecrets(cluster.brokerConfig),
      controllerConfig: hideSecrets(cluster.controllerConfig),
    },
    topics: topics.map((topic) => ({ ...topic, config: hideSecrets(topic.config) })),
    producers: producers.map((it) => (it.config ? { ...it, config: hideSecrets(it.config) } : it)),
    steps: steps.map((step) =>
      step.action === "alter"
        ? { ...step, changes: step.changes.map((change) => ({ ...change, config: hideSecrets(change.config) })) }
        : step,
    ),
  };
}

/** Hides the plan's secrets in text that Kafka wrote, since its errors quote the values that they refuse. */
export function secretScrubber({ cluster, topics, producers, steps }: Plan): (text: string) => string {
  const changes = steps.flatMap((step) => (step.action === "alter" ? step.changes : []));
  const configs = [
    cluster.config,
    cluster.brokerConfig,
    cluster.controllerConfig,
    ...[...topics, ...producers, ...changes].map((it) => it.config ?? {}),
  ];
  const secrets = configs
    .flatMap((config) => Object.entries(config))
    .flatMap(([key, value]) => (isSecretKey(key) && value ? [value, ...valuesInside(value)] : []))
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return (text) => text;
  // In one pass, so that a short secret is not found again inside the mark that replaced another.
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return (text) => text.replace(pattern, HIDDEN);
}

/** A JAAS entry holds its passwords as options. */
function valuesInside(value: string): string[] {
  return [...value.matchAll(/=\s*(?:"([^"]+)"|'([^']+)'|([^\s;"']+))/g)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? value,
  );
}
