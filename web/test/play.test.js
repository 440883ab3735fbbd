// End-to-end play sessions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, findText, waitForFrames, waitForStatus } from "./driver.js";

const openTab = useBrowser();
const FIRST_BUTTON = /  (Fight|Continue)/;

test("progress and settings persist across a reload", async (t) => {
  const { page, site, errors } = await openTab(t);
  await page.addInitScript(() => {
    const { createBufferSource } = AudioContext.prototype;
    AudioContext.prototype.createBufferSource = function () {
      document.body.dataset.sound = this.state;
      return createBufferSource.call(this);
    };
  });
  await page.goto(site.url);
  await clickText(page, FIRST_BUTTON);
  const start = await waitForStatus(page, (status) => status.screen === "Fight" && status.hero);
  assert.equal(start.xp, 0);
  await page.locator("body[data-sound=running]").waitFor({ state: "attached" });

  await page.keyboard.down("KeyW");
  await waitForStatus(page, ({ hero }) => hero && start.hero && hero[1] < start.hero[1] - 2);
  // The key is released while the canvas is unfocused, so the game receives no keyup event.
  await page.locator("canvas").blur();
  await page.keyboard.up("KeyW");
  await clickText(page, /Resume/);
  await waitForStatus(page, (status) => status.menu === "Closed");
  const resumed = await waitForFrames(page, 2);
  const later = await waitForStatus(page, (status) => status.seconds > resumed.seconds + 0.6);
  assert.ok(later.hero && resumed.hero && later.hero[1] > resumed.hero[1] - 1, "KeyW is still pressed after blur");

  await page.keyboard.down("KeyJ");
  await waitForStatus(page, (status) => status.dealt > 0 && status.xp > 0);
  await page.keyboard.up("KeyJ");
  await page.keyboard.press("Escape");
  await clickText(page, /Settings/);
  await clickText(page, /^High$/);
  await page.waitForFunction(() => localStorage.getItem("fray/settings.json")?.includes("High"));
  const { xp } = await waitForFrames(page, 2);

  await page.reload();
  assert.equal((await waitForStatus(page, (status) => status.screen === "Title")).xp, xp);
  assert.deepEqual(site.missingPaths, []);
  assert.deepEqual(errors, []);
});

test("canvas resizes with the window, suppresses the context menu and allows reload", async (t) => {
  const { page, site } = await openTab(t);
  await page.goto(site.url);
  await waitForFrames(page, 1);
  await page.setViewportSize({ width: 500, height: 320 });
  await page.waitForFunction(() => {
    const canvas = document.querySelector("canvas");
    return canvas?.width === 500 && canvas.height === 320;
  });
  await page.evaluate(() =>
    addEventListener("contextmenu", (event) => (document.body.dataset.prevented = `${event.defaultPrevented}`)),
  );
  await page.mouse.click(480, 300, { button: "right" });
  assert.equal(await page.locator("body").getAttribute("data-prevented"), "true");

  const cancelled = await page.locator("canvas").evaluate((canvas) =>
    [{ key: " " }, { key: "Tab" }, { key: "F5" }, { key: "r", ctrlKey: true }].map(
      (key) => !canvas.dispatchEvent(new KeyboardEvent("keydown", { ...key, cancelable: true })),
    ),
  );
  assert.deepEqual(cancelled, [true, true, false, false]);
});

/** @type {[string, () => void, RegExp][]} */
const BROKEN_STORAGE = [
  [
    "blocked",
    () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      }),
    /blocks storage/,
  ],
  [
    "full",
    () => {
      for (let size = 1 << 22; size >= 1; size >>= 1) {
        try {
          localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
        } catch {
          // This size exceeds the remaining quota; the next is half of it.
        }
      }
    },
    /is full/,
  ],
];

for (const [fault, injectFault, expectedMessage] of BROKEN_STORAGE) {
  test(`${fault} storage is reported and is not fatal`, async (t) => {
    const { page, site, errors } = await openTab(t);
    await page.addInitScript(injectFault);
    await page.goto(site.url);
    await clickText(page, /Settings/);
    await clickText(page, /^Low$/);
    await findText(page, expectedMessage);
    await page.keyboard.press("Escape");
    await waitForStatus(page, (status) => status.menu === "Closed");
    assert.deepEqual(errors, []);
  });
}

test("multi-touch input moves and attacks simultaneously", async (t) => {
  const viewport = { width: 360, height: 640 };
  const { page, site, errors } = await openTab(t, { viewport, hasTouch: true, isMobile: true });
  await page.goto(site.url);
  const { x, y } = await findText(page, FIRST_BUTTON);
  await page.touchscreen.tap(x, y);
  const start = await waitForStatus(page, (status) => status.screen === "Fight" && status.hero);
  await findText(page, /Drag to move/);

  const devtools = await page.context().newCDPSession(page);
  const attack = { id: 1, x: viewport.width - 50, y: viewport.height - 50 };
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", touchPoints: (typeof attack)[]) => Promise<unknown>} */
  const dispatchTouch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await dispatchTouch("touchStart", [{ id: 0, x: 70, y: 500 }, attack]);
  await dispatchTouch("touchMove", [{ id: 0, x: 70, y: 440 }, attack]);
  await waitForStatus(page, ({ hero }) => hero && start.hero && hero[1] < start.hero[1] - 2);
  await dispatchTouch("touchMove", [{ id: 0, x: 70, y: 484 }, attack]);
  await waitForStatus(page, (status) => status.dealt > 0);
  assert.deepEqual(errors, []);
});
