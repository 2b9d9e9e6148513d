import { isSecretKey } from "../model/secrets.ts";
import type { Action, Expectation, Side, TopicCondition } from "../model/steps.ts";
import { writeSelector } from "./targets.ts";
import { formatDuration, formatSize } from "./units.ts";

/** An action as a person would say it. `defaultTopic` is the one that a plain `leader` is about. */
export function labelOf(step: Action, defaultTopic: string): string {
  const nodes = (side: Side) => describeSide(side, defaultTopic);
  switch (step.action) {
    case "powerLoss":
      return `powerLoss ${nodes(step.target)}${step.bytes === undefined ? "" : ` (last ${formatSize(step.bytes)})`}`;
    case "throttle":
      return `throttle ${nodes(step.target)} to ${formatSize(step.bytesPerSecond)}/s`;
    case "dropPackets":
      return `dropPackets ${nodes(step.target)} (${step.percent}%)`;
    case "partition":
      return `partition ${nodes(step.between)} from ${nodes(step.and)}${step.oneWay ? " (one way)" : ""}`;
    case "rollingRestart":
      return `rollingRestart (gate ${step.gate})`;
    case "elect":
      return `elect ${step.election}`;
    case "heal":
      return "heal";
    case "alter":
      return `alter ${step.changes.map(({ topic, config }) => `${topic} ${describeChanges(config)}`).join(", ")}`;
    case "write":
      return `write ${step.writes.map(({ producer, records }) => `${producer}: ${records}`).join(", ")}`;
    case "wait":
      return `wait ${formatDuration(step.durationMs)}`;
    case "expect":
      return `expect ${step.expectations.map((each) => `${each.name}: ${describeValue(each, defaultTopic)}`).join(", ")}`;
    default:
      return `${step.action} ${nodes(step.target)}`;
  }
}

function describeSide(side: Side, defaultTopic: string): string {
  return side === "clients" ? side : side.map((selector) => writeSelector(selector, defaultTopic)).join(", ");
}

function describeChanges(config: Record<string, string | null>): string {
  return Object.entries(config)
    .map(([key, value]) => `${key}=${value === null ? "(default)" : isSecretKey(key) ? "(hidden)" : value}`)
    .join(" ");
}

function describeValue(expectation: Expectation, defaultTopic: string): string {
  if (expectation.of !== "topic") return expectation.anyOf.join(" or ");
  return expectation.anyOf.map((condition) => describeTopicCondition(condition, defaultTopic)).join(" or ");
}

function describeTopicCondition({ state, leader, isr, readable }: TopicCondition, defaultTopic: string): string {
  const parts = [
    state?.join(" or "),
    leader && `leader ${leader.map((selector) => writeSelector(selector, defaultTopic)).join(" or ")}`,
    typeof isr === "number" ? `ISR of ${isr}` : isr && `ISR [${describeSide(isr, defaultTopic)}]`,
    readable !== undefined && (readable ? "readable" : "not readable"),
  ];
  return parts.filter(Boolean).join(" and ");
}
