import { defineScenario, runScenario } from "kafka-chaos";

const scenario = defineScenario({
  name: "One copy survives a restart",
  cluster: { brokers: 1, controllers: "combined" },
  topics: { orders: { replicationFactor: 1 } },
  producers: { app: { topic: "orders" } },
  steps: [{ restart: 1 }, { expect: { app: "acked" } }],
});

const { status, producers } = await runScenario(scenario);
console.log(status, producers.app.durability);
