export { type ClusterDefinition, type KafkaCluster, startCluster } from "./api/cluster.ts";
export { defineScenario, loadScenario, type RunOptions, runScenario, type Scenario } from "./api/scenario.ts";
export type { ScenarioResult } from "./model/result.ts";
export type { ScenarioDefinition } from "./scenario/load.ts";
