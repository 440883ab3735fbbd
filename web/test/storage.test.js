// No data is lost with concurrent tabs, an exhausted quota or saves of the first release.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { deflateRawSync, deflateSync } from "node:zlib";

import { useBrowser } from "./browser.js";
import { clickText, findText, waitForFrames, waitForStatus } from "./driver.js";
import { disableDrawing, fillStorage, readLevelTexts, readStoredValues } from "./storage_helpers.js";

const openTab = useBrowser();
const viewport = { width: 900, height: 560 };

/**
 * Multiplies the rate of the page's clock by `factor`.
 * @param {import("./browser.js").Page} page
 * @param {number} factor
 * @returns {Promise<void>}
 */
function scaleClockRate(page, factor) {
  return page.evaluate((factor) => {
    const getTime = performance.now.bind(performance);
    const start = getTime();
    performance.now = () => start + (getTime() - start) * factor;
  }, factor);
}

test("concurrent tabs merge XP, results, bonuses, settings and levels", async (t) => {
  const { page: first, site, errors } = await openTab(t, { viewport });
  await disableDrawing(first);
  const second = await first.context().newPage();
  await Promise.all([first.goto(site.url), second.goto(site.url)]);
  const readProgress = async () => (await readStoredValues(first, "progress"))[0].data;

  // A hidden tab gets no frames, so it has not seen the other's changes when it next writes.
  /** @type {(page: typeof first, isSuspended: boolean) => Promise<void>} */
  const setSuspended = (page, isSuspended) =>
    page.evaluate((isSuspended) => {
      if (!isSuspended) return void dispatchEvent(new Event("resume-frames"));
      const original = requestAnimationFrame;
      addEventListener("resume-frames", () => (window.requestAnimationFrame = original), { once: true });
      window.requestAnimationFrame = (callback) => {
        addEventListener("resume-frames", () => original(callback), { once: true });
        return 0;
      };
    }, isSuspended);

  await clickText(second, /  Campaign/);
  await clickText(second, /Skills and gear/);
  const bonus = await findText(second, /^Iron Stance$/);
  await setSuspended(second, true);

  await clickText(first, /  Campaign/);
  await clickText(first, /First Fight/);
  await clickText(first, /  Fight$/);
  await waitForStatus(first, (status) => status.screen === "Fight" && status.hero);
  await scaleClockRate(first, 20);
  await first.keyboard.down("KeyJ");
  const { xp } = await waitForStatus(first, (status) => status.screen === "Results");
  await first.keyboard.up("KeyJ");
  await scaleClockRate(first, 1 / 20);
  const { chapters } = await readProgress();
  assert.ok(xp > 0 && Object.keys(chapters).length === 1);

  await second.mouse.click(bonus.x, bonus.y);
  await setSuspended(second, false);
  await findText(second, /Chosen/);
  await waitForStatus(second, (status) => status.xp === xp);
  await first.waitForFunction(() => localStorage.getItem("fray/progress.json")?.includes("iron_stance"));
  assert.deepEqual((await readProgress()).chapters, chapters);

  await clickText(first, /Leave/);
  for (const page of [first, second]) {
    while ((await waitForFrames(page, 3)).screen !== "Title") await page.keyboard.press("Escape");
    await clickText(page, /Settings/);
  }
  const shakeOption = await findText(second, /shake/i);
  await setSuspended(second, true);
  await clickText(first, /^Low$/);
  // Polling by animation frame, the default, would never run in the suspended tab.
  const hasLowGraphics = () => localStorage.getItem("fray/settings.json")?.includes("Low");
  await second.waitForFunction(hasLowGraphics, undefined, { polling: 100 });
  await second.mouse.click(shakeOption.x, shakeOption.y);
  await setSuspended(second, false);
  await first.waitForFunction(() => localStorage.getItem("fray/settings.json")?.includes(`"reduced_shake": true`));
  assert.equal((await readStoredValues(first, "settings"))[0].data.graphics, "Low");

  for (const page of [first, second]) {
    await page.keyboard.press("Escape");
    await waitForStatus(page, (status) => status.menu === "Closed");
    await clickText(page, /  Editor/);
    await findText(page, /^level_1\.ron$/);
  }
  for (const [page, tool] of /** @type {const} */ ([[first, /^Pillar$/], [second, /^Water$/]])) {
    await clickText(page, tool);
    await waitForFrames(page, 2);
    await page.mouse.click(200, 400);
    await findText(page, /kept in this browser/);
  }
  await second.close();
  await clickText(first, /  Open$/);
  await findText(first, /^level_1\.ron \(2\)$/);
  assert.deepEqual((await readLevelTexts(first)).map((text) => text.includes("water:")), [false, true]);
  assert.equal((await waitForFrames(first, 1)).xp, xp);
  assert.deepEqual(errors, []);
});

test("writes that exceed the quota are retried when space is freed", async (t) => {
  const { page, site, errors } = await openTab(t, { viewport });
  await disableDrawing(page);
  const level = `(name: "Short", time_limit: 1, waves: [(spawns: [(who: "rat")])])`;
  await page.goto(`${site.url}#ron=${deflateSync(level).toString("base64url")}&seed=5`);
  await waitForStatus(page, (status) => status.screen === "Results");
  await fillStorage(page);
  const [download] = await Promise.all([page.waitForEvent("download"), clickText(page, /Save replay/)]);
  assert.equal(JSON.parse(await readFile(await download.path(), "utf8")).level.name, "Short");

  await clickText(page, /Leave/);
  await clickText(page, /Settings/);
  await clickText(page, /^Low$/);
  // Escape in the frame of the click would close the page before it sees the click.
  await waitForFrames(page, 3);
  await page.keyboard.press("Escape");
  await waitForStatus(page, (status) => status.menu === "Closed");
  await clickText(page, /  Editor/);
  await clickText(page, /^Pillar$/);
  await waitForFrames(page, 2);
  await page.mouse.click(200, 400);
  await findText(page, /^Not stored/);
  const isUnloadBlocked = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  assert.equal(await page.evaluate(isUnloadBlocked), true);

  await page.evaluate(() => localStorage.removeItem("filler"));
  await findText(page, /kept in this browser/);
  await page.waitForFunction(() => !window.onbeforeunload);
  assert.equal((await readStoredValues(page, "settings"))[0].data.graphics, "Low");
  assert.equal((await readStoredValues(page, "replays/"))[0].level.name, "Short");

  // An edit that does not grow the level must succeed without space for a second copy.
  await fillStorage(page);
  await clickText(page, /Undo/);
  const [text, ...others] = await readLevelTexts(page);
  assert.deepEqual([text.match(/pillars: \[(.*)\]/)?.[1].match(/at:/g)?.length, others], [2, []]);
  assert.deepEqual(errors, []);
});

test("compressed drafts of the first release load completely, including above 1 MiB", async (t) => {
  const { page, site, errors } = await openTab(t, { viewport });
  await disableDrawing(page);
  const texts = ["a", "b"].map((letter) => `(name: "${letter}") // ${letter.repeat(600_000)}`);
  const data = texts.map((text, index) => ({ path: `old_${index}.ron`, text, saved: null }));
  const packed = deflateRawSync(JSON.stringify({ version: 1, data })).toString("base64");
  await page.goto(site.url);
  await page.evaluate((packed) => localStorage.setItem("fray/drafts.json", `deflate:${packed}`), packed);
  await clickText(page, /  Editor/);
  await findText(page, /^old_1\.ron$/);
  assert.deepEqual((await readLevelTexts(page)).sort(), texts);
  assert.deepEqual(await readStoredValues(page, "drafts."), []);
  assert.deepEqual(errors, []);
});
