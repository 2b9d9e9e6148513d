import { expect, test } from "vitest";
import { parseVersion } from "../../../src/cluster/image.ts";
import { lastWords } from "../../../src/cluster/java.ts";

test.each([
  ["4.3.2\n", "4.3.2"],
  ["SLF4J: no binding for 1.7.36\n3.7.0 (Commit:abc)\n", "3.7.0"],
  ["3.10.1", "3.10.1"],
  ["7.9.4-ccs", "3.9.0"],
  ["8.1.2-ce", "4.1.0"],
  ["3.6.2", undefined],
  ["7.6.0-ccs", undefined],
  ["Error: Could not find or load main class", undefined],
])("%j is Kafka %s", (output, version) => {
  expect(parseVersion(output)).toBe(version);
});

test("last words are the exceptions, once each and without their stacks", () => {
  const log = [
    "[2026-01-01 00:00:00,000] ERROR Exiting Kafka due to fatal exception (kafka.Kafka$)",
    "java.lang.RuntimeException: could not start",
    "\tat kafka.Kafka.main(Kafka.scala)",
    "java.lang.RuntimeException: could not start",
    "Caused by: org.apache.kafka.common.config.ConfigException: Invalid value x",
    "\t... 3 more",
    "[2026-01-01 00:00:01,000] INFO shut down",
  ];
  expect(lastWords(log.join("\n"))).toBe(`${log[1]}\n${log[4]}`);
});

test("with no exception they are the errors, and with no error the last three lines", () => {
  expect(lastWords("[t] INFO a\n[t] FATAL no space\n[t] INFO b\n")).toBe("[t] FATAL no space");
  expect(lastWords("a\nb\n\nc\nd\n")).toBe("b\nc\nd");
  expect(lastWords("")).toBe("");
});
