import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cli } from "../../support/cli.ts";
import { ISOLATED, realRun } from "./support.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const SCENARIO = `[id="scenario-${ISOLATED}"]`;
const MAX_TABS = 100;

function findBrowser() {
  const { CHROME_BIN, PATH = "" } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => BROWSERS.map((name) => join(folder, name)));
  const found = (CHROME_BIN ? [CHROME_BIN] : onPath).find((path) => existsSync(path));
  if (found) return found;
  throw new Error("These tests need Chromium. Install it (apt-get install chromium), or set CHROME_BIN to its path.");
}

let browser = null;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findBrowser() });
}, 120_000);
afterAll(() => browser?.close(), 120_000);

/** `trouble` gathers every request but the page's own, and everything that reaches the console. */
async function openReport(options = {}) {
  const run = realRun();
  expect((await cli(["report", run])).code).toBe(0);
  const url = pathToFileURL(join(run, "report.html")).href;
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const trouble = [];
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  await page.goto(url);
  return { page, trouble };
}

async function expectLossInView(page) {
  const card = page.locator(`${SCENARIO} .loss-card:target:focus`);
  expect(await card.innerText()).toMatch(/fast lost \d+ acknowledged records[\s\S]*Broker \d[\s\S]*Prevention/);
  const { y } = await card.boundingBox();
  expect(y).toBeGreaterThanOrEqual(0);
  expect(y).toBeLessThan(page.viewportSize().height);
}

async function tabTo(page, selector) {
  for (let tabs = 0; tabs < MAX_TABS; tabs++) {
    await page.keyboard.press("Tab");
    if ((await page.locator(`${selector}:focus`).count()) > 0) return;
  }
  throw new Error(`The keyboard cannot reach ${selector}`);
}

test("a click leads from the overview, through the timeline, to a loss", async () => {
  const { page, trouble } = await openReport();
  await page.locator("#overview").getByRole("link", { name: "The leader is isolated" }).click();
  await page.locator(`${SCENARIO} .bar.lost`).first().click();
  await expectLossInView(page);
  expect(trouble).toEqual([]);
});

test("so does the keyboard", async () => {
  const { page, trouble } = await openReport({ colorScheme: "dark" });
  await tabTo(page, `${SCENARIO} .loss-link`);
  await page.keyboard.press("Enter");
  await expectLossInView(page);
  expect(trouble).toEqual([]);
});

test("on a phone it fits the screen, and the summary opens a closed scenario at its loss", async () => {
  const { page } = await openReport({ viewport: { width: 380, height: 700 } });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(380);
  await page.locator(`${SCENARIO} > summary`).click();
  expect(await page.locator(`${SCENARIO} .loss-card`).first().isVisible()).toBe(false);
  await page.locator(".digest.loss").getByRole("link", { name: "The leader is isolated" }).click();
  await expectLossInView(page);
});

test("the filter hides scenarios, and printing opens every section", async () => {
  const { page } = await openReport();
  await page.getByRole("searchbox").fill("isolated");
  expect(await page.locator(".scenario:visible h2").allInnerTexts()).toEqual(["The leader is isolated"]);
  expect(await page.locator("details:not([open])").count()).toBeGreaterThan(0);
  await page.evaluate("dispatchEvent(new Event('beforeprint'))");
  expect(await page.locator(".group details:not([open])").count()).toBe(0);
});
