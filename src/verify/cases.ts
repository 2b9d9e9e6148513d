import { getOrAdd } from "../model/maps.ts";
import type { Acks, Config } from "../model/plan.ts";
import { counted } from "../model/text.ts";
import { FLAG_NAMES } from "../profile/merge/flags.ts";
import type { ProducerProfile, Profile, Settings, TopicProfile, TopicSettingName, Value } from "../profile/profile.ts";
import { MAX_IDEMPOTENT_IN_FLIGHT } from "../scenario/clients.ts";
import { INHERITABLE, isMirroredByRole, type Mirror, type Remarks } from "./mirror.ts";
import { evenShare, type Inheritable, mostInOneRack, nameOf, type Setup } from "./setup.ts";

const JAVA_REQUEST_TIMEOUT_MS = 1000;

/** Like topics under one value of acks. */
export interface Case {
  /** Empty when the inputs name no topic, and this stands for the brokers' defaults. */
  topics: string[];
  /** The producers with these acks. */
  producers: string[];
  /** More than one where a setting is unknown. */
  variants: Setup[];
  /** What would tell the variants apart. */
  flags: string[];
}

type TopicSettings = Settings<TopicSettingName> & Partial<Pick<TopicProfile, "replicas">>;
type TopicSetup = Omit<Setup, "acks">;

export function casesOf(profile: Profile, mirror: Mirror, remarks: Remarks): Case[] {
  const named = Object.entries(profile.topics);
  const topics: [string | undefined, TopicSettings][] = named.length > 0 ? named : [[undefined, profile.defaults]];
  const groups = new Map<string, { topics: string[]; variants: TopicSetup[]; flags: string[] }>();
  const untestable = new Map<string, string[]>();

  for (const [name, settings] of topics) {
    const found = variantsOf(settings, name === undefined, profile, mirror);
    const names =
      typeof found === "string"
        ? getOrAdd(untestable, found, () => [])
        : getOrAdd(groups, JSON.stringify(found), () => ({ ...found, topics: [] })).topics;
    if (name !== undefined) names.push(name);
  }
  for (const [reason, names] of untestable) remarks.gaps.push(`${describeTopics(names)}: not tested, as ${reason}`);
  if (profile.producers.some(({ client }) => client.value === "java")) {
    remarks.notes.push(
      "Apache's Java producer ran with your settings and a request timeout of at most 1s. Its retries hide refusals, " +
        "so a kafkajs producer beside it shows what the brokers answered.",
    );
  }
  if (topics.some(([, { flushMs }]) => typeof flushMs.value === "number")) {
    remarks.notes.push("flush.ms was not mirrored: it narrows what a power loss takes, but cannot rule the loss out.");
  }

  return [...groups.values()]
    .sort((a, b) => b.topics.length - a.topics.length)
    .flatMap((group) =>
      sendersOf(profile).map(({ values, java, producers }) => ({
        topics: group.topics,
        producers,
        variants: distinct(group.variants.flatMap((variant) => values.map((acks) => ({ ...variant, acks, java })))),
        flags: [...group.flags, ...(values.length > 1 ? [FLAG_NAMES.acks] : [])],
      })),
    );
}

export function describeTopics([first, ...others]: readonly string[]): string {
  if (first === undefined) return "topics with the brokers' defaults";
  return others.length > 1 ? `${first} and ${counted(others.length, "more topic")}` : [first, ...others].join(" and ");
}

export function distinct(setups: readonly Setup[]): Setup[] {
  return [...new Map(setups.map((setup) => [nameOf(setup), setup])).values()];
}

interface Sender {
  values: Acks[];
  java?: Config | undefined;
  producers: string[];
}

/** The inputs do not say which producer writes to which topic, so each kind is tried on all. */
function sendersOf({ producers }: Profile): Sender[] {
  const kinds = new Map<string, Sender>();
  for (const producer of producers) {
    const values = plausible(producer.acks, ["1", "all"]).map((text) => (text === "all" ? text : text === "1" ? 1 : 0));
    const java = producer.client.value === "java" ? javaConfigOf(producer) : undefined;
    getOrAdd(kinds, JSON.stringify([values, java]), (): Sender => ({ values, java, producers: [] })).producers.push(
      producer.name,
    );
  }
  return kinds.size > 0 ? [...kinds.values()] : [{ values: [1, "all"], producers: [] }];
}

function javaConfigOf({
  idempotent,
  retries,
  maxInFlight,
  deliveryTimeoutMs,
  requestTimeoutMs,
}: ProducerProfile): Config {
  const settings = {
    // What acks implies is left to the client, as a cure may change the acks.
    // With more in flight than idempotence allows, clients up to 3.9 turn it off, and later ones refuse to start.
    "enable.idempotence": idempotent.site
      ? idempotent.value
      : (maxInFlight.value ?? 0) > MAX_IDEMPOTENT_IN_FLIGHT
        ? false
        : null,
    retries: retries.value,
    "max.in.flight.requests.per.connection": maxInFlight.value,
    "delivery.timeout.ms": deliveryTimeoutMs.value,
    // Shortened like the brokers' timers, or each frozen leader would cost half a minute.
    "request.timeout.ms": Math.min(
      requestTimeoutMs.value ?? Infinity,
      Math.floor((deliveryTimeoutMs.value ?? Infinity) / 2),
      JAVA_REQUEST_TIMEOUT_MS,
    ),
  };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([key, value]) => (value === null ? [] : [[key, String(value)]])),
  );
}

function plausible<T>({ value, candidates }: Value<T>, otherwise: T[]): T[] {
  return value !== null ? [value] : (candidates ?? otherwise);
}

/** Or why the topic cannot be tested. */
function variantsOf(settings: TopicSettings, isDefault: boolean, profile: Profile, mirror: Mirror) {
  const factors = plausible(settings.replicationFactor, []);
  if (factors.length === 0) return `the replication factor is unknown. ${FLAG_NAMES.replicationFactor} settles it.`;
  if (factors.some((factor) => factor > mirror.brokers)) return "there are more replicas than brokers to hold them.";

  const isInherited = (name: Inheritable) =>
    (isDefault || (settings as TopicProfile)[name].inherited) &&
    isMirroredByRole(profile, name) &&
    [profile.roles[name].brokers.value, profile.roles[name].controllers.value].includes(settings[name].value) &&
    settings[name].value !== null;
  const isBlind = (name: Inheritable) =>
    mirror.controllers !== "combined" && profile.roles[name].controllers.value === null;
  // Controllers elect. With their config unseen, the brokers' value is all there is to go by.
  const inherits = INHERITABLE.filter(
    (name) => isInherited(name) && !(name === "uncleanLeaderElection" && isBlind(name)),
  );

  const { brokers, controllers } = profile.roles.minInsyncReplicas;
  // Which role's min ISR is in force depends on ELR, and so on the version.
  const isUpToVersion =
    inherits.includes("minInsyncReplicas") &&
    profile.cluster.elr.value === null &&
    (controllers.value ?? brokers.value) !== brokers.value;
  const minIsrs = isUpToVersion
    ? [brokers, controllers].map(({ value }) => ({
        value: value ?? 1,
        inherits: inherits.filter((name) => name !== "minInsyncReplicas"),
      }))
    : plausible(settings.minInsyncReplicas, [1, 2]).map((value) => ({ value, inherits }));
  const [stated] = minIsrs;
  // Under ELR the controllers' min ISR is the one in force, and theirs may be unset.
  if (
    mirror.elr &&
    stated &&
    stated.value > 1 &&
    inherits.includes("minInsyncReplicas") &&
    isBlind("minInsyncReplicas")
  ) {
    minIsrs.push({ value: 1, inherits });
    stated.inherits = inherits.filter((name) => name !== "minInsyncReplicas");
  }
  const uncleans = plausible(settings.uncleanLeaderElection, [false, true]);
  // Never flushing is the worst case, so assuming it cannot make a pass.
  const flushMessages = settings.flushMessages.value ?? "never";

  const variants = factors.flatMap((replicationFactor) =>
    minIsrs.flatMap(({ value, inherits }) =>
      uncleans.map(
        (uncleanLeaderElection): TopicSetup => ({
          replicationFactor,
          minInsyncReplicas: value,
          uncleanLeaderElection,
          flushMessages,
          inherits,
          inOneRack: crowding(settings, replicationFactor, profile, mirror),
        }),
      ),
    ),
  );
  const flags = [
    factors.length > 1 && FLAG_NAMES.replicationFactor,
    minIsrs.length > 1 && (isUpToVersion ? "--kafka" : FLAG_NAMES.minInsyncReplicas),
    uncleans.length > 1 && "--unclean or --no-unclean",
  ].filter((flag) => flag !== false);
  return { variants, flags };
}

/** The most replicas of one partition that really share a rack, if that is more than an even spread. */
function crowding({ replicas }: TopicSettings, factor: number, profile: Profile, mirror: Mirror): number | undefined {
  const most = mostInOneRack(replicas?.value ?? [], profile);
  return mirror.racks.length > 0 && most > evenShare(factor, mirror.racks) ? Math.min(most, factor) : undefined;
}
