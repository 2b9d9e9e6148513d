import { startCluster } from "kafka-chaos";
import { Kafka, logLevel } from "kafkajs";

const cluster = await startCluster({ topics: { orders: { config: { "min.insync.replicas": 3 } } } });
const kafka = new Kafka({ brokers: cluster.bootstrapServers, logLevel: logLevel.NOTHING });
const app = kafka.producer({ retry: { retries: 0 } });
try {
  await app.connect();
  await app.send({ topic: "orders", messages: [{ value: "before" }] });

  await cluster.step({ kill: "follower" });
  console.log(cluster.partitions("orders")[0].state);
  await app.send({ topic: "orders", messages: [{ value: "after" }] }).catch((error) => console.log(error.cause.type));
} finally {
  await app.disconnect();
  await cluster.dispose();
}
