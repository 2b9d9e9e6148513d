import { expect } from "vitest";

export const FAST = { producers: { fast: { topic: "orders", acks: 1 } } };

export const causesOf = (run) => run.check().losses.map(({ cause, count }) => [cause, count]);
export const failOver = (run, kind = "kill") =>
  run
    .fault(kind, [1])
    .wait(3000)
    .change({ leader: 2, isr: [2, 3] });
export const offline = (run) => run.wait(3000).change({ leader: null }).lift().wait(1000);

export function onlyLoss(run) {
  const { losses } = run.check();
  expect(losses).toHaveLength(1);
  return losses[0];
}
