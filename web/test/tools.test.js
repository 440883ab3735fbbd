// The editor and the balance lab, which share the page's one thread with the game.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, findText, waitForFrames, waitForStatus } from "./driver.js";

const openTab = useBrowser();
const viewport = { width: 1000, height: 600 };

test("editor forecasts a change and downloads it with its comments", async (t) => {
  const { page, site, errors } = await openTab(t, { viewport });
  await page.goto(site.url);
  await clickText(page, /  Editor/);
  await clickText(page, /^Pillar$/);
  await waitForFrames(page, 2);
  await page.mouse.click(200, 420);
  await findText(page, /^Unsaved/);
  await findText(page, /^Autopilot wins \d+%/);

  const [download] = await Promise.all([page.waitForEvent("download"), clickText(page, /Download/)]);
  const text = await readFile(await download.path(), "utf8");
  assert.match(text, /\/\/ Each wave spawns/);
  // The starter has two pillars.
  assert.equal(text.match(/pillars: \[(.*)\]/)?.[1].match(/at:/g)?.length, 3);
  assert.deepEqual(errors, []);
});

test("balance screen fills its heat map and stays responsive during measurement", async (t) => {
  const { page, site, errors } = await openTab(t, { viewport });
  await page.goto(site.url);
  await clickText(page, /  Balance/);
  await waitForStatus(page, ({ texts }) => texts.filter(({ text }) => /^\d+%$/.test(text)).length === 11 * 10);
  await clickText(page, /Adjustments/);
  await findText(page, /monsters/i);
  assert.deepEqual(errors, []);
});
