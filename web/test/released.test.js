// Compatibility with the browser storage and links of version 0.1.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, findText, waitForStatus } from "./driver.js";

const openTab = useBrowser();

/**
 * @param {string} name
 * @returns {Promise<string>}
 */
function readFixture(name) {
  return readFile(new URL(`../../tests/fixtures/v1/${name}`, import.meta.url), "utf8");
}

test("saves, a compressed replay and links of format 1 open", async (t) => {
  const { page, site, errors } = await openTab(t);
  const items = {
    "fray/progress.json": await readFixture("saves/progress.json"),
    "fray/replays/two-zombies-victory-1.replay": await readFixture("browser-replay.txt"),
  };
  await page.addInitScript((stored) => {
    if (localStorage.length === 0) Object.assign(localStorage, stored);
  }, items);
  await page.goto(site.url);
  await findText(page, /Continue/);
  await clickText(page, /Replays/);
  await clickText(page, /two zombies victory 1/);
  await waitForStatus(page, (status) => status.level === "Two zombies");

  const links = (await readFixture("links.txt")).trim().split("\n");
  for (const [index, seed] of ["7", "18446744073709551615", "42"].entries()) {
    await page.goto(`${site.url}#${links[index]}`);
    await waitForStatus(page, (status) => status.seed === seed);
  }
  assert.deepEqual(errors, []);
});
