// A link opens its fight once, and a page in a frame shares a code instead.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, findText, waitForStatus } from "./driver.js";
import { disableDrawing } from "./storage_helpers.js";

const openTab = useBrowser();

test("link with trailing punctuation opens, and leaving its fight clears the URL fragment", async (t) => {
  const { page, site, errors } = await openTab(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await disableDrawing(page);
  await page.goto(`${site.url}#level=first_fight&seed=7".`);
  assert.equal((await waitForStatus(page, (status) => status.screen === "Fight")).seed, "7");
  await page.keyboard.press("Escape");
  await clickText(page, /Leave the fight/);
  await page.waitForURL(site.url);

  await clickText(page, /  Fight/);
  await waitForStatus(page, (status) => status.screen === "Fight");
  await page.keyboard.press("Escape");
  await clickText(page, /Copy link/);
  await findText(page, /link is copied/);
  assert.equal(page.url(), site.url);
  assert.deepEqual(errors, []);
});

test("Copy link in an iframe produces a code that Paste code opens", async (t) => {
  const { page, site, errors } = await openTab(t);
  await disableDrawing(page);
  const style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
  const body = `<iframe style="${style}" src="${site.url}#level=first_fight&amp;seed=7"></iframe>`;
  const server = createServer((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(body));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  // The other port makes the frame cross-origin, as on itch.io.
  await page.goto(`http://127.0.0.1:${port}/`);
  const frame = page.frames()[1];
  // The frame covers the page, so both have the same coordinates.
  const game = /** @type {typeof page} */ (Object.assign(Object.create(frame), { mouse: page.mouse }));

  await waitForStatus(game, (status) => status.screen === "Fight");
  await frame.locator("canvas").press("Escape");
  await clickText(game, /Copy link/);
  await frame.getByText(/choose Paste code/).waitFor();
  assert.equal(await frame.locator("#link").inputValue(), "level=first_fight&seed=7");
  await page.keyboard.press("Control+c");
  await frame.getByRole("button", { name: "Done" }).click();
  await clickText(game, /Leave the fight/);
  await clickText(game, /Paste code/);
  await frame.locator("#code").press("Control+v");
  await page.keyboard.press("Enter");
  const status = await waitForStatus(game, (status) => status.screen === "Fight");
  assert.deepEqual([status.level, status.seed], ["First Fight", "7"]);
  // Chromium logs what it denies to a cross-origin frame.
  assert.deepEqual(errors.filter((error) => !/Blocked autofocusing|Clipboard API has been blocked/.test(error)), []);
});
