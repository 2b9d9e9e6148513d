import type { Profile, TopicProfile } from "./profile.ts";
import { TOPIC_CONFIG_NAMES } from "./settings.ts";
import { groupBy } from "./value.ts";

export interface TopicGroup {
  names: string[];
  /** The first of them. The others differ only in partitions, placement and where they are written. */
  example: TopicProfile;
}

const DURABILITY = ["replicationFactor", ...TOPIC_CONFIG_NAMES] as const;

/** Topics with the same durability settings, owned or inherited alike. The largest group comes first. */
export function groupTopics({ topics }: Profile): TopicGroup[] {
  const groups = groupBy(Object.entries(topics), ([, topic]) =>
    DURABILITY.map((name) => `${topic[name].value} ${topic[name].inherited} ${topic[name].candidates}`).join(),
  );
  return [...groups.values()]
    .flatMap((members) => (members[0] ? [{ names: members.map(([name]) => name), example: members[0][1] }] : []))
    .sort((a, b) => b.names.length - a.names.length);
}
