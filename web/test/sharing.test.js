// Sharing fights as files, links and replays.

import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";

import { useBrowser } from "./browser.js";
import { clickText, dropFile, findText, waitForFrames, waitForStatus } from "./driver.js";

const openTab = useBrowser();
const LEVEL = fileURLToPath(new URL("levels/elite.ron", import.meta.url));
/** Replays that the desktop build has just recorded. */
const REPLAYS = process.env.FRAY_REPLAYS ?? assert.fail("Run these tests with scripts/test-web.");

/**
 * @param {string} text
 * @returns {string}
 */
function encodeFragment(text) {
  return `#ron=${deflateSync(text).toString("base64url")}&seed=5`;
}

/**
 * @param {string} name
 * @returns {Promise<{json: string, hash: string | undefined}>}
 */
async function readReplay(name) {
  const json = await readFile(join(REPLAYS, name), "utf8");
  // JSON.parse would round 64 bits to a double.
  return { json, hash: /"hash":(\d+)/.exec(json)?.[1] };
}

test("dropped level starts, and its link reproduces the same fight in another tab", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page, site, errors } = await openTab(t, { permissions });
  await page.goto(site.url);
  await waitForFrames(page, 1);
  await dropFile(page, LEVEL);
  const { seed } = await waitForStatus(page, (status) => status.level === "Test skirmish");
  await page.keyboard.press("Escape");
  await clickText(page, /Copy link/);
  await findText(page, /link is copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${site.url}#ron=`), link);

  // Without a clipboard, the page offers the link for manual copying.
  await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject()));
  await clickText(page, /Copy link/);
  await page.locator("#link").waitFor();
  assert.equal(await page.locator("#link").inputValue(), link);
  await page.close();

  const other = await openTab(t);
  await other.page.goto(link);
  assert.equal((await waitForStatus(other.page, (status) => status.level === "Test skirmish")).seed, seed);
  assert.deepEqual([...errors, ...other.errors], []);
});

test("invalid file or link is rejected with its cause, and markup is not interpreted", async (t) => {
  const { page, site, errors } = await openTab(t);
  const directory = await mkdtemp(join(tmpdir(), "fray-"));
  t.after(() => rm(directory, { recursive: true }));
  await page.goto(site.url + encodeFragment(" ".repeat(20 << 20)));
  await findText(page, /larger than 1024 KiB/);

  await writeFile(join(directory, "typo.ron"), "(\n  wavs: [],\n)");
  await dropFile(page, join(directory, "typo.ron"));
  await findText(page, /typo\.ron:2:3/);
  await dropFile(page, directory);
  await findText(page, /it is a directory/);

  const name = "<img src=x onerror=alert(1)>";
  await page.goto(site.url + encodeFragment((await readFile(LEVEL, "utf8")).replace("Test skirmish", name)));
  assert.equal((await waitForStatus(page, (status) => status.level === name)).seed, "5");
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(errors, []);
});

test("fights recorded on the desktop end with the same hash in the browser", async (t) => {
  const { page, site, errors } = await openTab(t, { viewport: { width: 400, height: 240 } });
  await page.goto(site.url);
  await waitForFrames(page, 1);
  for (const name of ["elite.replay", "duel.replay"]) {
    await dropFile(page, join(REPLAYS, name));
    await waitForStatus(page, (status) => status.screen === "Fight" && !status.hash);
    const ended = await waitForStatus(page, (status) => status.screen === "Results");
    assert.ok(ended.dealt > 0, name);
    assert.equal(ended.hash, (await readReplay(name)).hash, name);
  }
  // The embedded levels are too long to play in real time.
  for (const name of await readdir(REPLAYS)) {
    const { json, hash } = await readReplay(name);
    const computeHash = (/** @type {string} */ text) =>
      `${window.frayPage.game.finalHash(new TextEncoder().encode(text))}`;
    assert.equal(await page.evaluate(computeHash, json), hash, name);
  }
  assert.deepEqual(errors, []);
});
