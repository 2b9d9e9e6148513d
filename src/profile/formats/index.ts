import { brokerProperties } from "./broker-properties.ts";
import { commands } from "./commands.ts";
import { compose } from "./compose.ts";
import { configsDescribe } from "./configs-describe.ts";
import type { Format } from "./format.ts";
import { producerProperties } from "./producer-properties.ts";
import { spring } from "./spring.ts";
import { strimzi } from "./strimzi.ts";
import { topicsDescribe } from "./topics-describe.ts";

export const FORMATS: Format[] = [
  brokerProperties,
  producerProperties,
  spring,
  strimzi,
  compose,
  topicsDescribe,
  configsDescribe,
  commands,
];
