import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readProfile } from "../../../src/profile/read.ts";
import { scratch } from "../../support/cli.ts";
import { profileOf, text, valuesOf } from "./support.ts";

const BROKER = "broker.id=1\nmin.insync.replicas=7\ndefault.replication.factor=8";

/** `CREATE` and `ALTER` stand for the start of a command on the topic `t`. */
function filesOf(script) {
  const content = script
    .replaceAll("CREATE", "kafka-topics.sh --create --topic t")
    .replaceAll("ALTER", "kafka-configs --alter --entity-type topics --entity-name t");
  return { "s.txt": content, broker: BROKER };
}

test("follows functions, loops and defaults", async () => {
  expect((await valuesOf(["topics.sh"])).topics).toMatchObject({
    "crossings-north": { partitions: 4, replicationFactor: 3, minInsyncReplicas: 2, uncleanLeaderElection: null },
    "crossings-south": { minInsyncReplicas: 2 },
    "gate-scans": { minInsyncReplicas: null, uncleanLeaderElection: true },
  });
});

test.each([
  ["CREATE", 8, 7],
  ["CREATE --replication-factor=2 --config=min.insync.replicas=1", 2, 1],
  ["CREATE --replication 2 --partition 3", 2, 7],
  ["CREATE --replica-assignment 1:2,2:3", 2, 7],
  ["docker exec -it kafka /opt/bin/CREATE --replication-factor 2", 2, 7],
  ['R=2; ssh quay "CREATE --replication-factor $R"', 2, 7],
  ['ssh quay "CREATE --replication-factor $R"', null, 7],
  ["kubectl exec -i k -- bash <<EOF\nCREATE --replication-factor 2\nEOF", 2, 7],
  ["$TOOL --create --topic t --replication-factor 2", 2, 7],
  ["K='kafka-topics --bootstrap-server a:1'\n$K --create --topic t", 8, 7],
  ["CREATE --replication-factor $(cat rf) --config min.insync.replicas=$1", null, null],
  ["CREATE --replication-factor 2 $MORE", 2, null],
  [text`. ./env; CREATE --replication-factor %{RF:-3}`, null, 7],
  [text`O=(--config min.insync.replicas=2); CREATE "%{O[@]}"`, 8, 2],
  [text`for s in t:4; do kafka-topics --create --topic %{s%%:*} --replication-factor %{s##*:}; done`, 4, 7],
  ["while read n r; do kafka-topics --create --topic $n --replication-factor $r; done <<E\nu 1\nt 2\nE", 2, 7],
  ["IFS=: read -r n r <<< t:2; kafka-topics --create --topic $n --replication-factor $r", 2, 7],
  ["R=3; if [ $ENV = dev ]; then R=1; fi; CREATE --replication-factor $R", null, 7],
  ["R=3; [ $ENV = dev ] && R=1; CREATE --replication-factor $R", null, 7],
  ["R=3; case $ENV in dev) R=1;; esac; CREATE --replication-factor $R", null, 7],
  ["R=3; f() { local R=1; }; f; (R=2); CREATE --replication-factor $R", 3, 7],
  ["if dev; then CREATE --replication-factor 1; else CREATE --replication-factor 3; fi", null, 7],
  ["if ! exists; then CREATE --replication-factor 3; fi", 3, 7],
  ["CREATE --replication-factor 1; CREATE --if-not-exists --replication-factor 3", 1, 7],
  ["CREATE --replication-factor 1; kafka-topics --delete --topic t; CREATE --replication-factor 3", 3, 7],
  ["CREATE --config min.insync.replicas=2 && ALTER --delete-config min.insync.replicas", 8, 7],
  ["CREATE; if live; then ALTER --add-config min.insync.replicas=2; fi", 8, null],
  ["CREATE; live || exit 0; ALTER --add-config min.insync.replicas=2", 8, null],
  ["CREATE; ready || exit 1; ALTER --add-config min.insync.replicas=2", 8, 2],
  ["CREATE; for n in 1; do skip && { continue; }; ALTER --add-config min.insync.replicas=2; done", 8, null],
  ["CREATE; for n in 1 2; do if up; then break; fi; done; ALTER --add-config min.insync.replicas=2", 8, 2],
  ["CREATE; ALTER --add-config-file more.properties", 8, null],
  ["CREATE; kafka-configs --alter --topic $1 --add-config min.insync.replicas=1", 8, null],
  ["CREATE; echo ALTER --add-config min.insync.replicas=2", 8, 7],
  ["CREATE; exit; ALTER --add-config min.insync.replicas=2", 8, 7],
  ["CREATE; unused() { ALTER --add-config min.insync.replicas=2; }", 8, 7],
  ["CREATE; kafka-topics --alter --topic t --replication-factor 3 --config min.insync.replicas=2", 8, 7],
  ["CREATE; kafka-configs --alter --entity-type brokers --entity-default --add-config min.insync.replicas=2", 8, 2],
  ["ALTER --add-config min.insync.replicas=2", null, 2],
  ["me@quay:~$ CREATE \\\n> --replication-factor 2\nWARNING: ('.') won't do\nCreated topic t.", 2, 7],
  ["$ CREATE --replication-factor 9\nError while executing topic command : no\n$ CREATE --replication-factor 2", 2, 7],
  ["C:\\kafka> .\\bin\\windows\\kafka-topics.bat --create --topic t ^\n --replication-factor 2", 2, 7],
])("replays %j", async (script, replicationFactor, minInsyncReplicas) => {
  expect((await valuesOf(filesOf(script))).topics.t).toMatchObject({ replicationFactor, minInsyncReplicas });
});

test.each([
  ["CREATE \\ \n --config min.insync.replicas=2", "s.txt:1: a space follows the backslash"],
  ["CREATE \\\n# --partitions 1 \\\n --config min.insync.replicas=2", "s.txt:3: this option is cut off"],
  ["CREATE –replication-factor 2", "typographic"],
  ["CREATE --config “min.insync.replicas=2”", "plain quotes"],
  ["CREATE --config retention.ms=1,min.insync.replicas=2", "one --config for each key"],
  ["CREATE --replicas 2", "--replicas is not an option"],
  ["CREATE --replication-factor three", "--replication-factor must be a whole number"],
  ["CREATE --config 'a=b", "not valid shell"],
  ["Don't forget\nCREATE\nor it won't work", "inside other text"],
  ["f() { f; }; f; CREATE", "recurses too far"],
])("refuses %j", async (script, message) => {
  await expect(profileOf(filesOf(script))).rejects.toThrow(message);
});

test("follows a long script to its end, and gives up only on loops", async () => {
  const line = `echo${" a".repeat(1000)}\n`;
  const { topics } = await valuesOf({ "s.sh": `${line.repeat(600)}kafka-topics --create --topic t` });
  expect(Object.keys(topics)).toEqual(["t"]);
  const loop = `for i in ${"1 ".repeat(600)}; do ${line} done\nCREATE`;
  await expect(profileOf(filesOf(loop))).rejects.toThrow("too far");
});

test("keeps a topic whose name it cannot tell", async () => {
  const { topics } = await valuesOf({ "s.sh": "kafka-topics --create --topic $1 --replication-factor 1" });
  expect(topics).toMatchObject({ "(unnamed at s.sh:1)": { replicationFactor: 1 } });
});

test("lets one file alter what another creates, whatever their names", async () => {
  const { topics } = await valuesOf({
    "a.sh": "kafka-configs --alter --topic t --add-config min.insync.replicas=1",
    "b.sh": "kafka-topics --create --topic t --replication-factor 3 --config min.insync.replicas=2",
  });
  expect(topics.t).toMatchObject({ replicationFactor: 3, minInsyncReplicas: 1 });
});

test("executes nothing", async () => {
  const cwd = scratch();
  const marker = join(cwd, "ran");
  const script = `touch ${marker}; kafka-topics --create --topic t --partitions $(touch ${marker})`;
  const { topics } = await readProfile({ cwd: scratch({ "s.sh": script }), paths: ["s.sh"] });
  expect([topics.t.partitions.value, existsSync(marker)]).toEqual([null, false]);
});

test.each([
  ["--entity-type clients --entity-name lift", 2],
  ["--user ann", 2],
  ["--entity-type topics --entity-name t", null],
])("a change that only a variable tells, to %s, leaves a min ISR of %s", async (entity, minInsyncReplicas) => {
  const script = `kafka-topics --create --topic t --config min.insync.replicas=2\nkafka-configs --alter ${entity} $CHANGE`;
  const { topics } = await valuesOf({ "a.sh": script });
  expect(Object.entries(topics)).toMatchObject([["t", { minInsyncReplicas }]]);
});
