// The page shows an error message for every fatal failure.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useBrowser } from "./browser.js";

const openTab = useBrowser();

/**
 * @param {import("./browser.js").Page} page
 * @returns {Promise<string>}
 */
async function readErrorText(page) {
  await page.locator("#progress").waitFor({ state: "hidden" });
  return page.locator("#overlay").innerText();
}

test("missing WebGL2 is reported before any download", async (t) => {
  const { page, site } = await openTab(t);
  await page.addInitScript(() => void (HTMLCanvasElement.prototype.getContext = () => null));
  let downloaded = false;
  page.on("request", (request) => (downloaded ||= request.url().includes(".wasm")));
  await page.goto(site.url);
  assert.match(await readErrorText(page), /needs WebGL2/);
  assert.equal(downloaded, false);
});

/** @type {[string, string, (route: import("playwright-core").Route) => Promise<void>, RegExp][]} */
const BROKEN_DOWNLOADS = [
  ["connection failure", "*.wasm*", (route) => route.abort(), /fetch/],
  ["missing file", "*.wasm*", (route) => route.fulfill({ status: 404, body: "no" }), /404/],
  ["HTML response", "*.wasm*", (route) => route.fulfill({ contentType: "text/html", body: "<p>" }), /web page/],
  ["truncated file", "*.wasm*", (route) => route.fulfill({ body: Buffer.from("\0asm\x01") }), /WebAssembly/],
  ["missing script", "sound.js", (route) => route.abort(), /connection/],
];

for (const [name, file, handleRoute, cause] of BROKEN_DOWNLOADS) {
  test(`${name} is reported as a failed download`, async (t) => {
    const { page, site } = await openTab(t);
    await page.route(`**/${file}`, handleRoute);
    await page.goto(site.url);
    const text = await readErrorText(page);
    assert.match(text, /download failed/);
    assert.match(text, cause);
  });
}

test("crash shows its cause in the overlay as plain text", async (t) => {
  const { page, site } = await openTab(t);
  await page.goto(site.url);
  await page.locator("#overlay").waitFor({ state: "hidden" });
  await page.evaluate(() => {
    setTimeout(() => {
      throw new WebAssembly.RuntimeError("<b>unreachable</b>");
    });
  });
  await page.locator("#reload").waitFor();
  assert.match(await readErrorText(page), /has crashed.*<b>unreachable<\/b>/s);
});
