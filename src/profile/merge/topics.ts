import type { Settings, TopicProfile, TopicSettingName, TopicValue, Value } from "../profile.ts";
import { perSetting, TOPIC_SETTING_NAMES } from "../settings.ts";
import { agreed, unknown } from "../value.ts";
import { layered, type Subject } from "./replay.ts";

export type Inheritance = Record<TopicSettingName, Value<unknown>>;

function topicValue(subject: Subject, name: TopicSettingName, fromCluster: Value<unknown>): TopicValue<unknown> {
  const statements = subject.statements(name);
  if (statements.length === 0) {
    // The brokers' default tells nothing about the size of a topic that was made some other day.
    const isSize = name === "partitions" || name === "replicationFactor";
    return isSize ? { ...unknown(), inherited: false } : { ...fromCluster, inherited: true };
  }
  const seen = statements.flatMap(({ event }) => event.inherited?.[name] ?? []) as Value<unknown>[];
  const values = layered(subject, name, seen.length > 0 ? seen : [fromCluster]);
  return { ...agreed(values), inherited: statements.every(({ claim }) => claim === "inherit") };
}

/** `overrides` come from flags. */
export function mergeTopic(subject: Subject, inheritance: Inheritance, overrides: Partial<Settings>): TopicProfile {
  const settings = perSetting<Pick<TopicProfile, TopicSettingName>>(TOPIC_SETTING_NAMES, (name) =>
    overrides[name] ? { ...overrides[name], inherited: false } : topicValue(subject, name, inheritance[name]),
  );
  const replicas = agreed(layered<number[][]>(subject, "replicas", []));
  const isCurrent =
    replicas.value?.length === settings.partitions.value &&
    replicas.value?.some(({ length }) => length === settings.replicationFactor.value);
  return { ...settings, replicas: isCurrent ? replicas : unknown(), site: subject.site };
}
