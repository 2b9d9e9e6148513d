import { UsageError } from "../model/errors.ts";
import type { Policy, Trial, TrialCase, TrialCure, TrialVariant } from "../model/verification.ts";
import type { Profile } from "../profile/profile.ts";
import { type Job, jobsOf } from "../run/jobs.ts";
import { type Attack, attacksOn, CONSUMER } from "./attacks.ts";
import { CONTROL, isInPolicy, scenarioFor } from "./battery.ts";
import { noteBlindSpots } from "./blind-spots.ts";
import { type Case, casesOf, describeTopics, distinct } from "./cases.ts";
import { combinations, largerCluster, remediesFor, sturdierOffsets } from "./cures.ts";
import { type Mirror, type MirrorFlags, mirrorCluster, type Remarks, SAFE_REPLICAS } from "./mirror.ts";
import { describeSetup, nameOf, type Setup } from "./setup.ts";

/** With more setups than this in one scenario, only the fullest change is tried for each. */
const COMFORTABLE_SETUPS = 24;
const COMFORTABLE_JVMS = 4;
const MAX_SETUPS = 100;

/** All that `verify` will or may run. */
export interface Campaign {
  trial: Trial;
  battery: Job[];
  /** On a changed cluster, for the cures that need one. Each runs only if such a cure is called for. */
  reruns: { job: Job; hasConsumer: boolean; hasTopics: boolean }[];
}

interface Candidate {
  setup: Setup;
  cure: TrialCure;
}

export function planCampaign(profile: Profile, policy: Policy, flags: MirrorFlags): Campaign {
  const remarks: Remarks = { notes: [], gaps: [] };
  const mirror = mirrorCluster(profile, flags, remarks);
  const cases = casesOf(profile, mirror, remarks);
  if (cases.length === 0) throw new UsageError("The inputs leave nothing to test.", remarks.gaps.at(-1));

  const own = distinct(cases.flatMap(({ variants }) => variants));
  noteBlindSpots({ profile, flags, mirror, setups: own }, remarks);
  const candidatesOf = candidateFinder(cases, own, mirror, policy, profile);
  const candidates = cases.flatMap((each) => each.variants.flatMap((variant) => candidatesOf(variant, each)));
  const setupsOn = (onRerun: boolean) =>
    candidates.filter(({ cure }) => cure.onRerun === onRerun).map(({ setup }) => setup);
  const setups = distinct([...own, ...setupsOn(false)]);
  if (setups.length > MAX_SETUPS) {
    const hint = "Verify fewer files at once, or settle unknown values with flags.";
    throw new UsageError(`The inputs make ${setups.length} configs to test, and the limit is ${MAX_SETUPS}.`, hint);
  }

  const real = new Set(cases.flatMap(({ variants }) => (variants.length === 1 ? variants.map(nameOf) : [])));
  const attacks = attacksOn(mirror, holdersOf(setups, mirror));
  const battery = jobsOf(
    attacks.map((attack) => scenarioFor(attack, { mirror, policy, setups, real })),
    {},
  );

  const offsets = sturdierOffsets(mirror, profile);
  const changed = offsets && {
    mirror: offsets.mirror,
    policy,
    setups: distinct(setupsOn(true)),
    real: new Set<string>(),
  };
  const laterAttacks = changed ? attacksOn(changed.mirror, holdersOf(changed.setups, changed.mirror)) : [];
  const reruns = laterAttacks
    .filter((attack) => isInPolicy(attack, policy) && (attack.hasConsumer || changed?.setups.length))
    .flatMap((attack) =>
      jobsOf(changed ? [scenarioFor(attack, changed, ", on the changed cluster")] : [], {}).map((job) => ({
        attack,
        job,
      })),
    );

  const consumerCure = offsets && { changes: offsets.changes, client: CONSUMER, onRerun: true, edits: offsets.edits };
  const trial: Trial = {
    policy,
    ...remarks,
    faults: (laterAttacks.length > attacks.length ? laterAttacks : attacks).map((attack) => ({
      ...demandsOf(attack, policy),
      controlMustLose: attacks.some(({ key, controlMustLose }) => key === attack.key && controlMustLose),
      scenario: battery[attacks.findIndex(({ key }) => key === attack.key)]?.id,
      rerun: reruns.find((rerun) => rerun.attack.key === attack.key)?.job.id,
    })),
    cases: [...cases.map((each) => trialCase(each, candidatesOf)), consumerCase(mirror, consumerCure)],
    control: CONTROL,
  };
  const later = reruns.map(({ attack, job }) => ({
    job,
    hasConsumer: attack.hasConsumer === true,
    hasTopics: !attack.consumerOnly,
  }));
  return { trial, battery, reruns: later };
}

function holdersOf(setups: readonly Setup[], { brokers }: Mirror): number {
  return Math.max(Math.min(SAFE_REPLICAS, brokers), ...setups.map(({ replicationFactor }) => replicationFactor));
}

function demandsOf(attack: Attack, policy: Policy) {
  const { title, mustResume = false } = attack;
  return { title, mustKeepData: isInPolicy(attack, policy), mustResume, modelled: attack.policy === "strict" };
}

/** Cures ride along with the setups that they change, so that one battery both finds a fault and proves its cure. */
function candidateFinder(
  cases: readonly Case[],
  own: readonly Setup[],
  mirror: Mirror,
  policy: Policy,
  profile: Profile,
) {
  const larger = largerCluster(mirror);
  const subsetsOf = (variant: Setup, each: Case) => combinations(remediesFor(variant, each, policy, profile));
  const changed = (variant: Setup, remedies: ReturnType<typeof remediesFor>) =>
    remedies.reduce((setup, { apply }) => apply(setup), variant);
  const everything = cases.flatMap((each) =>
    each.variants.flatMap((it) => subsetsOf(it, each).map((subset) => changed(it, subset))),
  );
  const all = distinct([...own, ...everything]);
  const isCrowded = all.length > COMFORTABLE_SETUPS || all.filter(({ java }) => java).length > COMFORTABLE_JVMS;

  return (variant: Setup, each: Case): Candidate[] => {
    const subsets = subsetsOf(variant, each).slice(isCrowded ? -1 : 0);
    const candidate = (remedies: (typeof subsets)[number], cluster?: typeof larger): Candidate => {
      // On the changed cluster the nodes' config may differ too, so the topic sets all of its own.
      const setup = { ...changed(variant, remedies), ...(cluster && { inherits: [], inOneRack: undefined }) };
      const changes = [...(cluster?.changes ?? []), ...remedies.map(({ title }) => title)];
      const edits = [...(cluster?.edits ?? []), ...remedies.flatMap((remedy) => remedy.edits())];
      return { setup, cure: { changes, client: nameOf(setup), onRerun: cluster !== undefined, edits } };
    };
    return [
      ...subsets
        .filter((it) => it.length > 0)
        .map((it) => candidate(it))
        .filter(({ setup }) => setup.replicationFactor <= mirror.brokers),
      ...(larger ? subsets.map((it) => candidate(it, larger)) : []),
    ];
  };
}

function trialCase(each: Case, candidatesOf: (variant: Setup, each: Case) => Candidate[]): TrialCase {
  const variants = each.variants.map(
    (setup): TrialVariant => ({
      title: describeSetup(setup),
      client: nameOf(setup),
      cures: candidatesOf(setup, each).map(({ cure }) => cure),
    }),
  );
  return {
    kind: "topics",
    title: describeTopics(each.topics),
    topics: each.topics,
    variants,
    ...(variants.length > 1 && { settle: each.flags.join(", ") }),
  };
}

function consumerCase({ offsetsReplicas }: Mirror, cure: TrialCure | undefined): TrialCase {
  const variant = { title: `offsets topic RF ${offsetsReplicas}`, client: CONSUMER, cures: cure ? [cure] : [] };
  return { kind: "consumer groups", title: "consumer groups", topics: [], variants: [variant] };
}
