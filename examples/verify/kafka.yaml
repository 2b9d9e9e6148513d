apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata: { name: brokers, labels: { strimzi.io/cluster: shop } }
spec: { replicas: 3, roles: [broker] }
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata: { name: controllers, labels: { strimzi.io/cluster: shop } }
spec: { replicas: 1, roles: [controller] }
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: { name: shop }
spec:
  kafka:
    version: 4.3.2
    config:
      offsets.topic.replication.factor: 3
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata: { name: orders, labels: { strimzi.io/cluster: shop } }
spec:
  partitions: 12
  replicas: 3
  config:
    min.insync.replicas: 1
