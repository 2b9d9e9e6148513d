import { runWithoutFalseComfort } from "../model/comfort.ts";
import type { RunResult, ScenarioResult } from "../model/result.ts";
import type { Status } from "../model/status.ts";
import { lossGroupsOf, lossStory, lossTitle } from "./content/losses.ts";
import { JUDGEMENTS } from "./content/words.ts";
import { type Markup, markup, oneLine } from "./markup.ts";

/** An inconclusive scenario is an error, since CI shows a skipped test as fine. */
const ELEMENTS: Record<Status, string | undefined> = {
  passed: undefined,
  failed: "failure",
  error: "error",
  inconclusive: "error",
  skipped: "skipped",
};

export function renderJunit(result: RunResult): string {
  const { scenarios, startedAt, toolVersion, command, ci } = runWithoutFalseComfort(result);
  const count = (element: string) => scenarios.filter(({ status }) => ELEMENTS[status] === element).length;
  const time = secondsOf(scenarios.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = markup`tests="${scenarios.length}" failures="${count("failure")}" errors="${count("error")}" time="${time}"`;
  const properties = Object.entries({ toolVersion, command, commit: ci?.commit }).map(
    ([name, value]) => value && markup`<property name="${name}" value="${oneLine(value)}"/>`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="kafka-chaos" ${totals}>
    <testsuite name="kafka-chaos" ${totals} skipped="${count("skipped")}" timestamp="${startedAt.slice(0, 19)}">
    <properties>${properties}</properties>
    ${scenarios.map(testCase)}</testsuite>
    </testsuites>
  `.text;
}

function testCase(scenario: ScenarioResult): Markup {
  const { id, kafka, status, reasons, durationMs } = scenario;
  const element = ELEMENTS[status];
  const type = status !== "skipped" && markup` type="${status}"`;
  const message = oneLine(reasons[0] ?? status);
  const outcome = element && markup`<${element}${type} message="${message}">${reasons.join("\n")}</${element}>\n`;
  return markup`<testcase name="${oneLine(id)}" classname="Kafka ${oneLine(kafka)}" time="${secondsOf(durationMs)}">
    ${outcome}<system-out>${account(scenario)}</system-out>
    </testcase>
  `;
}

/** JUnit has no word for an expected loss, so a passing case tells of it here. */
function account(scenario: ScenarioResult): string {
  const judgements = JUDGEMENTS.map(([aspect, title]) => {
    const { verdict, detail } = scenario.judgements[aspect];
    return `${title}: ${verdict}. ${detail}`;
  });
  const losses = lossGroupsOf(scenario).flatMap((group) => {
    const { explanations, preventions } = lossStory(group);
    return ["", lossTitle(group), ...explanations, ...preventions];
  });
  return [...judgements, ...losses].join("\n");
}

function secondsOf(durationMs: number): string {
  return (durationMs / 1000).toFixed(3);
}
