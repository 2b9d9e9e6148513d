import type { ExploredFinding } from "../model/exploration.ts";
import type { ScenarioResult } from "../model/result.ts";
import { symptomsOf } from "./finding.ts";
import type { Move } from "./moves.ts";
import { shrink } from "./shrink.ts";
import type { Terrain } from "./sketch.ts";
import type { Trials } from "./trials.ts";

const RERUNS = 3;
const RACE_PENALTY = 0.9;

/** A finding, as far as it has been shrunk and rerun. */
export interface Lead extends Omit<ExploredFinding, "steps"> {
  moves: Move[];
  result: ScenarioResult;
}

function sizeIn(result: ScenarioResult, { symptom }: Lead): number {
  return symptomsOf(result).get(symptom) ?? 0;
}

/** From 0 to 1: how good a regression test it makes. A single record often goes to a race that another run would miss. */
export function firmness(lead: Lead): number {
  const share = lead.reruns === 0 ? 0 : lead.reproduced / lead.reruns;
  return sizeIn(lead.result, lead) > 1 ? share : share * RACE_PENALTY;
}

/** Shrinks a finding and reruns it. `onProgress` gets every improvement, so that none is lost if the search is cut short. */
export async function pursue(
  first: Lead,
  terrain: Terrain,
  trials: Pick<Trials, "run">,
  onProgress: (lead: Lead) => void,
) {
  let lead = first;
  const update = (change: Partial<Lead>) => {
    lead = { ...lead, ...change };
    onProgress(lead);
  };
  const rerun = async () => {
    const result = await trials.run("rerun", lead.moves);
    const hasRecurred = result !== undefined && sizeIn(result, lead) > 0;
    if (result?.sound || hasRecurred)
      update({ reruns: lead.reruns + 1, reproduced: lead.reproduced + Number(hasRecurred) });
    return hasRecurred;
  };

  update({});
  const isRace = sizeIn(first.result, first) === 1;
  if (isRace && !(await rerun())) return;

  const { finished } = await shrink(lead.moves, terrain, async (moves) => {
    const result = await trials.run("shrinking", moves);
    if (!result) return undefined;
    // A plain loss is not traded for a race, however much shorter.
    const stillFails = sizeIn(result, lead) > (isRace ? 0 : 1);
    if (stillFails) update({ moves, result, reruns: 0, reproduced: 0 });
    return stillFails;
  });
  update({ fullyShrunk: finished });
  for (let count = 0; count < RERUNS; count++) await rerun();
}
