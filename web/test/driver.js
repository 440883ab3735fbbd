// Drives the game with real input events, and polls its status.

import { setTimeout as sleep } from "node:timers/promises";

import { TIMEOUT_MS } from "./browser.js";

/** @typedef {import("./browser.js").Page} Page */
/** @typedef {import("../page/game.js").Status} Status */

/**
 * @param {Page} page
 * @param {(status: Status) => unknown} condition
 * @returns {Promise<Status>} The first status that satisfies `condition`.
 */
export async function waitForStatus(page, condition) {
  const deadline = Date.now() + TIMEOUT_MS;
  await page.locator("#progress").waitFor({ state: "hidden" });
  for (;;) {
    const [json, failure] = await page.evaluate(() => {
      const overlay = document.getElementById("overlay");
      return overlay?.hidden ? [window.frayPage.game.status()] : [undefined, overlay?.innerText];
    });
    if (failure) throw new Error(failure);
    /** @type {Status | undefined} */
    const status = json && JSON.parse(json);
    if (status && condition(status)) return status;
    if (Date.now() > deadline) {
      const texts = [...new Set(status?.texts.map(({ text }) => text))];
      const lastStatus = JSON.stringify({ ...status, texts });
      throw new Error(`Timeout after ${TIMEOUT_MS} ms waiting for: ${condition}\nLast status: ${lastStatus}`);
    }
    await sleep(100);
  }
}

/**
 * @param {Page} page
 * @param {number} count
 * @returns {Promise<Status>}
 */
export async function waitForFrames(page, count) {
  const { frame } = await waitForStatus(page, () => true);
  return waitForStatus(page, (status) => status.frame >= frame + count);
}

/**
 * Waits for a text that matches `pattern`, and returns the last match with its centre.
 * @param {Page} page
 * @param {RegExp} pattern
 * @returns {Promise<{text: string, x: number, y: number}>}
 */
export async function findText(page, pattern) {
  /** @type {(status: Status) => Status["texts"]} */
  const filterTexts = (status) => status.texts.filter(({ text }) => pattern.test(text));
  await waitForStatus(page, (status) => filterTexts(status).length);
  // A new panel takes a frame or two to complete its layout.
  await waitForFrames(page, 2);
  return filterTexts(await waitForStatus(page, (status) => filterTexts(status).length)).slice(-1)[0];
}

/**
 * @param {Page} page
 * @param {RegExp} pattern
 * @returns {Promise<void>}
 */
export async function clickText(page, pattern) {
  const { x, y } = await findText(page, pattern);
  await page.mouse.click(x, y);
}

/**
 * Drags a file from the disk onto the page.
 * @param {Page} page
 * @param {string} path
 * @returns {Promise<void>}
 */
export async function dropFile(page, path) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}
