// Gamepads, mouse buttons, touch and small screens.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, dropFile, findText, waitForFrames, waitForStatus } from "./driver.js";

/** @typedef {import("./browser.js").Page} Page */
/** @typedef {{index: number, id: string, mapping: string, axes: number[], buttons: {pressed: boolean, value: number}[]}} StubGamepad */

const openTab = useBrowser();
const DUMMY_LEVEL = join(import.meta.dirname, "levels/dummy.ron");
const ICON_NAMES = readFileSync(join(import.meta.dirname, "../../assets/fonts/icons.txt"), "utf8").split(/\r?\n/);
const FIREFOX_AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0";
const ANDROID_AGENT = "Mozilla/5.0 (Linux; Android 16) AppleWebKit/537.36 Chrome/150.0.0.0 Mobile Safari/537.36";
/** Indexes in the standard gamepad mapping. */
const [BUTTON_A, RIGHT_TRIGGER] = [0, 7];

/**
 * @param {Page} page
 * @returns {Promise<void>}
 */
async function startDummyFight(page) {
  await waitForStatus(page, (status) => status.screen === "Title");
  await dropFile(page, DUMMY_LEVEL);
  await waitForStatus(page, (status) => status.level === "Test dummy" && status.hero);
}

/**
 * Runs in the page: replaces the Gamepad API with two idle gamepads.
 * @returns {void}
 */
function stubGamepads() {
  /** @type {StubGamepad[]} */
  const gamepads = [0, 1].map((index) => ({
    index,
    id: `Stub ${index}`,
    mapping: "standard",
    axes: [0, 0, 0, 0],
    buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
  }));
  Object.defineProperty(navigator, "getGamepads", { value: () => gamepads });
}

/**
 * Sets a button, or the left stick's x axis, of a stubbed gamepad.
 * @param {Page} page
 * @param {number} gamepadIndex
 * @param {number | "x"} control
 * @param {number} value
 * @returns {Promise<void>}
 */
function setGamepad(page, gamepadIndex, control, value) {
  return page.evaluate(
    ({ gamepadIndex, control, value }) => {
      const gamepad = /** @type {StubGamepad} */ (/** @type {unknown} */ (navigator.getGamepads()[gamepadIndex]));
      if (control === "x") gamepad.axes[0] = value;
      else gamepad.buttons[control] = { pressed: value > 0.1, value };
    },
    { gamepadIndex, control, value },
  );
}

/**
 * Presses A and Space on alternate frames, until the results have been shown for three frames.
 * @param {Page} page
 * @returns {Promise<void>}
 */
function dodgeUntilResults(page) {
  return page.evaluate(async (buttonIndex) => {
    const { buttons } = /** @type {StubGamepad} */ (/** @type {unknown} */ (navigator.getGamepads()[1]));
    const canvas = document.querySelector("canvas");
    for (let resultsFrameCount = 0; resultsFrameCount < 3; ) {
      const pressed = !buttons[buttonIndex].pressed;
      buttons[buttonIndex] = { pressed, value: Number(pressed) };
      canvas?.dispatchEvent(new KeyboardEvent(pressed ? "keyup" : "keydown", { key: " ", code: "Space" }));
      await new Promise(requestAnimationFrame);
      if (JSON.parse(window.frayPage.game.status() ?? "{}").screen === "Results") resultsFrameCount += 1;
    }
    buttons[buttonIndex] = { pressed: false, value: 0 };
    canvas?.dispatchEvent(new KeyboardEvent("keyup", { key: " ", code: "Space" }));
  }, BUTTON_A);
}

/**
 * Finds the topmost button that shows only an icon.
 * @param {Page} page
 * @param {string} name A line of icons.txt.
 * @returns {Promise<{x: number, y: number}>}
 */
async function findIcon(page, name) {
  const glyph = String.fromCodePoint(0xe000 + ICON_NAMES.indexOf(name));
  const { texts } = await waitForStatus(page, (status) => status.texts.some(({ text }) => text === glyph));
  return texts.filter(({ text }) => text === glyph).sort((first, second) => first.y - second.y)[0];
}

/**
 * Asserts that a position is in the viewport, and taps it.
 * @param {Page} page
 * @param {{x: number, y: number}} position
 * @returns {Promise<void>}
 */
async function tapVisible(page, { x, y }) {
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  assert.ok(x > 0 && x < width && y > 0 && y < height, `(${x}, ${y}) is outside ${width}x${height}`);
  await page.touchscreen.tap(x, y);
}

test("last used gamepad is active, triggers have a threshold, and results ignore dodges", async (t) => {
  const { page, site, errors } = await openTab(t);
  await page.addInitScript(stubGamepads);
  await page.goto(site.url);
  await startDummyFight(page);

  for (const value of [0.05, 0.5]) {
    await setGamepad(page, 1, RIGHT_TRIGGER, value);
    const { seconds } = await waitForFrames(page, 1);
    const { dealt } = await waitForStatus(page, (status) => status.seconds > seconds + 0.7);
    assert.ok(dealt === 0, `a trigger at ${value} dealt ${dealt}`);
  }
  await setGamepad(page, 1, RIGHT_TRIGGER, 1);
  await waitForStatus(page, (status) => status.hash);
  await setGamepad(page, 1, RIGHT_TRIGGER, 0);
  await dodgeUntilResults(page);
  const results = await waitForFrames(page, 3);
  assert.equal(results.screen, "Results");
  assert.ok(!results.texts.some(({ text }) => / XP/.test(text)), "a dropped level earns no XP");

  await clickText(page, /Retry/);
  await waitForStatus(page, (status) => status.screen === "Fight" && !status.hash && status.hero);
  await setGamepad(page, 1, "x", 1);
  await waitForStatus(page, ({ hero }) => hero && hero[0] > 1);
  await setGamepad(page, 0, "x", -1);
  await waitForStatus(page, ({ hero }) => hero && hero[0] < -1);
  assert.deepEqual(errors, []);
});

test("clicks cancel a rebinding, and Shift locks the pointer in Firefox", async (t) => {
  const { page, site, errors } = await openTab(t, { userAgent: FIREFOX_AGENT });
  await page.goto(site.url);
  await clickText(page, /Settings/);
  await clickText(page, /  Controls/);
  await clickText(page, /^W$/);
  await clickText(page, /^S$/);
  await findText(page, /^W$/);
  await clickText(page, /^×$/);
  await clickText(page, /  Controls/);
  await clickText(page, /^W$/);
  await findText(page, /^Press…$/);
  await page.keyboard.press("KeyJ");
  await findText(page, /Swapped: Up is now J, and Attack is W\./);
  await findText(page, /^LMB$/);

  await startDummyFight(page);
  await page.mouse.move(320, 300);
  await page.keyboard.down("Shift");
  await page.waitForFunction(() => document.pointerLockElement);
  await page.mouse.down({ button: "right" });
  await waitForStatus(page, ({ hero }) => hero && Math.hypot(...hero) > 0.2);
  await page.mouse.up({ button: "right" });
  await page.keyboard.up("Shift");
  await page.waitForFunction(() => !document.pointerLockElement);
  assert.equal((await waitForFrames(page, 2)).menu, "Closed");
  assert.deepEqual(errors, []);
});

test("phone at 150% UI scale accepts text input, and pauses during a stick touch", async (t) => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, userAgent: ANDROID_AGENT };
  const { page, site, errors } = await openTab(t, phone);
  await page.addInitScript(() => {
    localStorage.setItem("fray/settings.json", JSON.stringify({ version: 1, data: { ui_scale: 1.5 } }));
  });
  await page.goto(site.url);
  await startDummyFight(page);

  await tapVisible(page, await findIcon(page, "magnifying-glass"));
  assert.ok((await findText(page, /^Inspector$/)).y > 320, "the panel must be in the lower half of the viewport");
  await tapVisible(page, await findText(page, /^Search$/));
  await page.waitForFunction(() => document.activeElement?.id === "egui_text_agent");
  await page.keyboard.type("was");
  await findText(page, /^was$/);
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => document.activeElement?.id === "fray");
  const { menu, hero } = await waitForFrames(page, 2);
  assert.deepEqual({ menu, hasMoved: hero?.some(Boolean) }, { menu: "Closed", hasMoved: false });
  await tapVisible(page, await findText(page, /^×$/));
  await findText(page, /Drag to move/);

  const devtools = await page.context().newCDPSession(page);
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", touchPoints: {id: number, x: number, y: number}[]) => Promise<unknown>} */
  const dispatchTouch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const stickTouch = { id: 0, x: 60, y: 560 };
  await dispatchTouch("touchStart", [{ ...stickTouch, y: 500 }]);
  await waitForFrames(page, 1);
  await dispatchTouch("touchMove", [stickTouch]);
  await waitForStatus(page, (status) => status.hero && status.hero[1] > 0.5);
  const { x, y } = await findIcon(page, "pause-button");
  const pauseTouch = { id: 1, x, y };
  await Promise.all([dispatchTouch("touchStart", [stickTouch, pauseTouch]), dispatchTouch("touchEnd", [pauseTouch])]);
  await waitForStatus(page, (status) => status.menu === "Pause");
  await dispatchTouch("touchEnd", []);

  await tapVisible(page, await findText(page, /Settings/));
  await tapVisible(page, await findText(page, /^Low$/));
  await page.waitForFunction(() => localStorage.getItem("fray/settings.json")?.includes("Low"));
  await page.setViewportSize({ width: 844, height: 340 });
  await waitForStatus(page, ({ texts }) => texts.some(({ text, x }) => text === "×" && x > 500));
  await tapVisible(page, await findText(page, /^×$/));
  await tapVisible(page, await findText(page, /Resume/));
  await waitForStatus(page, (status) => status.menu === "Closed");
  await waitForFrames(page, 2);
  await tapVisible(page, await findIcon(page, "pause-button"));
  await waitForStatus(page, (status) => status.menu === "Pause");
  assert.deepEqual(errors, []);
});
