import gte from "semver/functions/gte.js";
import type { Profile } from "../profile/profile.ts";
import { isMirroredByRole, type Mirror, type MirrorFlags, type Remarks, SAFE_REPLICAS } from "./mirror.ts";
import { evenShare, mostInOneRack, type Setup } from "./setup.ts";

interface Comparison {
  profile: Profile;
  flags: MirrorFlags;
  mirror: Mirror;
  setups: readonly Setup[];
}

/** Says where the copy is sturdier than the real cluster may be. A gap rules out a pass; a note only narrows it. */
export function noteBlindSpots(comparison: Comparison, { notes, gaps }: Remarks): void {
  const present = (texts: (string | false)[]) => texts.filter((text) => text !== false);
  gaps.push(...present([...quorumGaps(comparison), ...placementGaps(comparison), ...settingGaps(comparison)]));
  notes.push(...present(scopeNotes(comparison)));
}

function quorumGaps({ profile, mirror }: Comparison): (string | false)[] {
  const { controllerMode, controllers } = profile.cluster;
  const isCombined = mirror.controllers === "combined";
  const racks = new Set(mirror.racks).size;
  const voters = profile.nodes.flatMap(({ id, broker, controller }) =>
    broker && controller && id !== null ? [id] : [],
  );
  // Fewer than three racks, or than three controllers, put a majority into one rack however they are placed.
  const mustShareRack =
    controllerMode.value === "dedicated" &&
    (racks < SAFE_REPLICAS || (controllers.value ?? SAFE_REPLICAS) < SAFE_REPLICAS);
  const doesShareRack =
    isCombined && racks >= SAFE_REPLICAS && mostInOneRack([voters], profile) > (controllers.value ?? SAFE_REPLICAS) / 2;
  return [
    isCombined &&
      mirror.brokers > 1 &&
      controllers.value === null &&
      "The inputs do not tell how many nodes vote in the quorum. Add every node's config, or use --bootstrap-server.",
    racks > 0 &&
      (mustShareRack || doesShareRack) &&
      "Losing one rack can take most of your controllers, and with them every failover, which the test cluster does not mirror. Put three controllers into three racks.",
  ];
}

function placementGaps({ profile, flags, mirror, setups }: Comparison): (string | false)[] {
  const { racks, offsetsReplicas, brokers } = mirror;
  if (racks.length === 0) return [];
  const inFirstRack = racks.filter((rack) => rack === racks[0]).length;
  return [
    profile.cluster.rackAware.value === false &&
      brokers > (flags.racks ?? brokers) &&
      "The brokers have no broker.rack, so Kafka may have put a partition's replicas into one rack. Set it, reassign, and verify the live cluster.",
    setups.some(({ inOneRack = 0 }) => inOneRack > inFirstRack) &&
      "Some partitions have more replicas in one rack than the test cluster's racks can hold. Spread them over the racks.",
    mostInOneRack(profile.internal.offsetsReplicas.value ?? [], profile) > evenShare(offsetsReplicas, racks) &&
      "The offsets topic has replicas crowded into one rack, which the test cluster does not mirror. Spread them over the racks.",
  ];
}

function settingGaps({ profile, mirror, setups }: Comparison): (string | false)[] {
  const offsetsMinIsr = profile.internal.offsetsMinIsr.value ?? 0;
  const mirrored = Number((mirror.elr ? mirror.controllerConfig : mirror.brokerConfig)["min.insync.replicas"] ?? 1);
  return [
    !gte(mirror.kafka, "3.9.0") &&
      setups.some(({ uncleanLeaderElection }) => uncleanLeaderElection) &&
      `Unclean election is on. KRaft ignores that in Kafka ${mirror.kafka}, but ZooKeeper and every later version do not. Turn it off, or verify with --kafka 3.9.2.`,
    isMirroredByRole(profile, "minInsyncReplicas") &&
      offsetsMinIsr > mirrored &&
      offsetsMinIsr >= mirror.offsetsReplicas &&
      `The offsets topic has a min ISR of ${offsetsMinIsr} of its own, which was not mirrored. It stops consumers when one broker is down: lower it.`,
  ];
}

function scopeNotes({ profile, mirror }: Comparison): (string | false)[] {
  const { internal, defaults, topics, roles, nodes, cluster } = profile;
  const [factor, minIsr] = [internal.transactionReplicationFactor.value, internal.transactionMinIsr.value ?? 1];
  const defaultFactor = defaults.replicationFactor.value ?? SAFE_REPLICAS;
  return [
    factor !== null &&
      minIsr >= factor &&
      `Transactions are not tested. With RF ${factor} and min ISR ${minIsr} on their log, one broker down stops transactional producers.`,
    Object.keys(topics).length > 0 &&
      defaultFactor < SAFE_REPLICAS &&
      `Only the named topics were tested. Any that is created with the brokers' defaults gets RF ${defaultFactor}.`,
    nodes.length > 0 &&
      cluster.controllerMode.value !== "zookeeper" &&
      roles.uncleanLeaderElection.controllers.value === null &&
      "The controllers' config was not read, so the brokers' value of unclean.leader.election.enable was taken for theirs.",
    mirror.racks.length > 0 && mirror.controllers !== "combined" && "No controller was lost with the rack.",
  ];
}
