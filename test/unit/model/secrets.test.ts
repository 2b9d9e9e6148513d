import { expect, test } from "vitest";
import { hideSecrets, secretScrubber, withoutSecrets } from "../../../src/model/secrets.ts";
import { History } from "../../support/history.ts";

const planWith = (config, rest) => new History({ cluster: { config }, ...rest }).plan;

test("secret settings are hidden, and others kept", () => {
  const config = { "ssl.key.password": "a", "ssl.keystore.key": "b", "sasl.jaas.config": "c", "flush.ms": "1" };
  expect(Object.values(hideSecrets(config))).toEqual(["[hidden]", "[hidden]", "[hidden]", "1"]);
});

test("a stored plan holds no secret, not even in a step's label", () => {
  const steps = [{ alter: { orders: { "vendor.secret": "swordfish" } } }];
  const plan = planWith({ "ssl.key.password": "hunter2" }, { steps });
  expect(JSON.stringify(withoutSecrets(plan))).not.toMatch(/hunter2|swordfish/);
});

test("Kafka's words are scrubbed of secrets, and of the passwords inside a JAAS entry", () => {
  const scrub = secretScrubber(
    planWith({ "sasl.jaas.config": 'Module required password="p(a.ss";', "a.secret": "dd" }),
  );
  expect(scrub("bad p(a.ss, not p(axss, or dd")).toBe("bad [hidden], not p(axss, or [hidden]");
});

test("with no secret, text is left alone", () => {
  expect(secretScrubber(planWith({}))("as it was")).toBe("as it was");
});
