// Installs and builds whatever a checkout lacks, so that `npm start` and `npm test` need nothing before them.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HARNESS_ERROR = 4;

function whenChanged(inputs, stampFile, command) {
  const hash = createHash("sha256");
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  console.error(`> ${command}`);
  if (spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status !== 0) process.exit(HARNESS_ERROR);
  writeFileSync(stampFile, stamp);
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`kafka-chaos needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(HARNESS_ERROR);
}

const sources = readdirSync("src", { recursive: true })
  .map((name) => join("src", name))
  .filter((path) => statSync(path).isFile());

whenChanged(["package-lock.json"], "node_modules/.stamp", "npm ci --include=dev --ignore-scripts --loglevel=error");
whenChanged([...sources.sort(), "tsconfig.json", "package-lock.json"], "dist/.stamp", "npm run --silent build");
