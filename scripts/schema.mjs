// Writes scenario.schema.json from the built definition.
import { writeFileSync } from "node:fs";
import { scenarioJsonSchema } from "../dist/scenario/definition.js";

writeFileSync(
  new URL("../scenario.schema.json", import.meta.url),
  `${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`,
);
