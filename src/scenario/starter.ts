/** The file that `init` writes. `schema` is where an editor finds the JSON Schema. */
export function starterScenario(schema: string): string {
  return `# yaml-language-server: $schema=${schema}

# A scenario goes by its file's name, unless it has a \`name\`.
description: With min ISR 2, acks=all survives the loss of one broker and is refused after two.

cluster:
  brokers: 3
  # kafka: 3.9.2 # Pin the version that you run in production.

topics:
  orders:
    partitions: 3
    replicationFactor: 3
    config:
      min.insync.replicas: 2

# Producers keep writing, and consumers keep reading, through every step.
producers:
  safe: { topic: orders, acks: all }
  fast: { topic: orders, acks: 1 }

consumers:
  billing: { topic: orders }

# Each fault waits until the cluster has reacted to it, so no step needs a sleep.
steps:
  - kill: 3
  - expect: { safe: acked, orders: under-replicated }
  - kill: 2
  - expect: { safe: NotEnoughReplicas, fast: acked, orders: under-min-isr }
  - heal
  - expect: { safe: acked, orders: healthy }

# At the end every replica is read back. No acknowledged record may be lost, unless it is allowed here.
expect:
  fast: { lost: any }
`;
}
