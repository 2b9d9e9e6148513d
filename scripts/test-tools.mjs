// The tests need a browser, Python and a registry. As root with apt, this installs what is missing.
import { spawnSync } from "node:child_process";
import { hasProgram, install, isRoot } from "../dist/docker/host.js";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const missing = [
  ...(process.env.CHROME_BIN || BROWSERS.some(hasProgram) ? [] : ["chromium"]),
  ...(spawnSync("python3", ["-c", "import ensurepip"]).status === 0 ? [] : ["python3-venv"]),
  ...(hasProgram("docker-registry") ? [] : ["docker-registry"]),
];
if (missing.length > 0 && isRoot() && hasProgram("apt-get")) {
  await install(missing, { notify: console.error, signal: new AbortController().signal });
}
