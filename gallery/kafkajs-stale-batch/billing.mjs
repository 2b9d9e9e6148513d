// A plain kafkajs consumer. With --mended, kafkajs gets the check that README.md proposes.
import { Kafka } from "kafkajs";
import Runner from "kafkajs/src/consumer/runner.js";

if (process.argv.includes("--mended")) {
  const { handleBatch } = Runner.prototype;
  Runner.prototype.handleBatch = async function (batch) {
    const position = this.consumerGroup.offsetManager.resolvedOffsets[batch.topic]?.[batch.partition];
    if (Number(position) > Number(batch.fetchedOffset)) return;
    await handleBatch.call(this, batch);
  };
}

const kafka = new Kafka({ clientId: "billing", brokers: process.env.KAFKA_BROKERS.split(",") });
// The race comes with the first refresh after a change of leader, which by default takes up to five minutes.
const consumer = kafka.consumer({ groupId: "billing", metadataMaxAge: 1000 });
await consumer.connect();
await consumer.subscribe({ topics: ["orders", "clicks"], fromBeginning: true });
process.once("SIGTERM", () => consumer.disconnect());
await consumer.run({
  // A commit keeps the partition busy, which hides the second answer if that comes before the commit ends.
  autoCommit: false,
  eachMessage: async ({ message }) => console.log(`billed ${message.key}`),
});
