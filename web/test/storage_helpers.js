// Reads and fills the game's storage, and drives its editor.

import { inflateRawSync } from "node:zlib";

import { clickText, waitForFrames, waitForStatus } from "./driver.js";

/** @typedef {import("./browser.js").Page} Page */

/**
 * Makes WebGL's draw calls no-ops in every tab of the page's context, to shorten frames.
 * @param {Page} page
 * @returns {Promise<void>}
 */
export async function disableDrawing(page) {
  await page.context().addInitScript(() => {
    const names = ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"];
    for (const name of names) Object.defineProperty(WebGL2RenderingContext.prototype, name, { value() {} });
  });
}

/**
 * Returns the parsed values whose keys start with `fray/` and `prefix`, in the order of their keys.
 * @param {Page} page
 * @param {string} prefix
 * @returns {Promise<any[]>}
 */
export async function readStoredValues(page, prefix) {
  const entries = await page.evaluate(() => Object.entries(localStorage));
  return entries
    .filter(([key]) => key.startsWith(`fray/${prefix}`))
    .sort()
    .map(([, text]) => {
      const [, packed] = /^deflate:(.*)/.exec(text) ?? [];
      return JSON.parse(packed ? inflateRawSync(Buffer.from(packed, "base64")).toString() : text);
    });
}

/**
 * Returns the text of each stored level, oldest first.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export async function readLevelTexts(page) {
  await waitForFrames(page, 3);
  return (await readStoredValues(page, "drafts/")).map(({ data }) => data.draft.text);
}

/**
 * Exhausts the origin's quota with the key `filler`.
 * @param {Page} page
 * @returns {Promise<void>}
 */
export async function fillStorage(page) {
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
      } catch {
        // This size exceeds the remaining quota; the next is half of it.
      }
    }
  });
}

/**
 * Waits until the game shows exactly `expectedText`.
 * @param {Page} page
 * @param {string} expectedText
 * @returns {Promise<void>}
 */
export async function waitForText(page, expectedText) {
  await waitForStatus(page, ({ texts }) => texts.some(({ text }) => text === expectedText));
}

/**
 * Chooses an item of the editor's Open menu.
 * @param {Page} page
 * @param {RegExp} item
 * @returns {Promise<void>}
 */
export async function chooseFromOpenMenu(page, item) {
  await clickText(page, /  Open$/);
  await waitForStatus(page, ({ texts }) => texts.some(({ text }) => text === "New level"));
  await clickText(page, item);
  await waitForFrames(page, 3);
}
