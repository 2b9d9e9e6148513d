import type { Status } from "./status.ts";

export type Policy = "default" | "strict";

/** Stands for the verdict as a whole, where scenarios are listed by id. */
export const POLICY_ID = "the policy";

/** One thing for a person to do. */
export interface Edit {
  /**
   * "replace" the setting at `line`; "add" the snippet to the file, at or under `line`; "run" it in a shell; "pass" it
   * as a flag. A YAML snippet shows the keys that lead to the setting, to be merged with those in the file.
   */
  action: "replace" | "add" | "run" | "pass";
  file?: string;
  line?: number;
  language: "properties" | "yaml" | "sh";
  snippet: string;
  /** What the edit does not do, or what must follow it. */
  note?: string;
}

/** What `verify` set out to test. Its verdicts follow from this and the scenarios' results alone. */
export interface Trial {
  policy: Policy;
  /** How the test cluster differs from the real one. */
  notes: string[];
  /** What could not be tested, each with the way to settle it. Any of these rules out a pass. */
  gaps: string[];
  faults: TrialFault[];
  cases: TrialCase[];
  /** The producer of the deliberately unsafe config that rides along. */
  control: string;
}

export interface TrialFault {
  title: string;
  /** What the policy asks under this fault. */
  mustKeepData: boolean;
  mustResume: boolean;
  /** It rests on simulated power loss. */
  modelled: boolean;
  /** Unless the control loses data here, the fault did not bite. */
  controlMustLose: boolean;
  /** The id of its scenario on the mirrored cluster, and on the cluster with the cures that need one. */
  scenario?: string | undefined;
  rerun?: string | undefined;
}

/** A group of like topics under one producer's acks, or else the consumer groups. */
export interface TrialCase {
  kind: "topics" | "consumer groups";
  title: string;
  topics: string[];
  /** One, or one for each plausible value of what the inputs leave unknown. */
  variants: TrialVariant[];
  /** The flags that would say which variant is the real one. */
  settle?: string;
}

export interface TrialVariant {
  title: string;
  /** The producer or consumer that stands for it in every scenario. */
  client: string;
  /** Smallest first. */
  cures: TrialCure[];
}

export interface TrialCure {
  changes: string[];
  client: string;
  /** It needs a changed cluster, and so is judged by the faults' reruns. */
  onRerun: boolean;
  edits: Edit[];
}

export type Fate = "survives" | "refuses writes safely" | "unavailable" | "loses data" | "no promise" | "unknown";

export interface Cell {
  fate: Fate;
  breaksPolicy: boolean;
  lost: number;
  /** A sentence on what was seen. */
  detail: string;
}

export interface Verification {
  status: Status;
  reasons: string[];
  /** One per variant of each case, with a cell per fault: null where the fault does not test it. */
  columns: { title: string; config: string; cells: (Cell | null)[] }[];
  findings: VerificationFinding[];
  trial: Trial;
}

export interface VerificationFinding {
  kind: TrialCase["kind"];
  title: string;
  topics: string[];
  /** False if it holds only for some plausible values of an unknown setting. */
  certain: boolean;
  problems: { fault: string; fate: Fate; detail: string }[];
  /** Null if no change that was tried passed. */
  cure: Cure | null;
}

export interface Cure {
  changes: string[];
  /** `modelled` where it cures a simulated power loss. */
  evidence: "proven" | "modelled";
  edits: Edit[];
  /** Of successful writes before any fault, in this run. */
  latencyMs: { before: number; after: number } | null;
  /** The faults under which it took writes before the change, and does not after it. */
  costsAvailability: string[];
}
