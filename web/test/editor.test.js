// The editor's level library and keyboard handling, with real browser events.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { useBrowser } from "./browser.js";
import { clickText, dropFile, findText, waitForFrames, waitForStatus } from "./driver.js";
import { chooseFromOpenMenu, disableDrawing, readLevelTexts, waitForText } from "./storage_helpers.js";

const openTab = useBrowser();
const viewport = { width: 1000, height: 600 };
const LEVEL = `(waves: [(spawns: [
    (who: (like: "zombie", name: "First", level: 77), at: (-6, 0)),
    (who: (like: "zombie", name: "Second", level: 12), at: (6, 0)),
])])`;

/**
 * Opens the editor, and writes `files` to a temporary directory.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} files
 * @returns {Promise<import("./browser.js").Tab & {directory: string}>}
 */
async function startEditor(t, files) {
  const directory = await mkdtemp(join(tmpdir(), "fray-"));
  t.after(() => rm(directory, { recursive: true }));
  for (const [name, text] of Object.entries(files)) await writeFile(join(directory, name), text);
  const tab = await openTab(t, { viewport });
  await disableDrawing(tab.page);
  await tab.page.goto(tab.site.url);
  await clickText(tab.page, /  Editor/);
  await waitForText(tab.page, "level_1.ron");
  return { ...tab, directory };
}

test("library retains levels until deletion", async (t) => {
  const [picked, dropped] = ["() // picked", "( // dropped, with an error"];
  const { page, errors, directory } = await startEditor(t, { "picked.ron": picked, "dropped.ron": dropped });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), chooseFromOpenMenu(page, /^Open file/)]);
  await chooser.setFiles(join(directory, "picked.ron"));
  await waitForText(page, "picked.ron");
  await dropFile(page, join(directory, "dropped.ron"));
  await waitForText(page, dropped);

  await clickText(page, /^dropped\.ron$/);
  await waitForFrames(page, 2);
  await page.keyboard.press("Control+a");
  await page.keyboard.type("picked.ron");
  await waitForText(page, "picked.ron");
  await page.reload();
  await clickText(page, /  Editor/);
  await waitForText(page, "picked.ron");
  const [download] = await Promise.all([page.waitForEvent("download"), clickText(page, /  Download$/)]);
  assert.equal(download.suggestedFilename(), "picked.ron");
  assert.equal(await readFile(await download.path(), "utf8"), dropped);
  await chooseFromOpenMenu(page, /^New blank level$/);
  await findText(page, /no enemies yet/);
  assert.deepEqual(await readLevelTexts(page), [picked, dropped]);

  await clickText(page, /  Open$/);
  const { x, y } = await findText(page, /^Delete$/);
  await page.mouse.dblclick(x, y, { delay: 50 });
  await findText(page, /^Restore$/);
  assert.deepEqual(await readLevelTexts(page), [dropped]);
  assert.deepEqual(errors, []);
});

test("typing, shortcuts and double clicks affect only their target", async (t) => {
  const { page, errors, directory } = await startEditor(t, { "two.ron": LEVEL, "broken.ron": "(" });
  await dropFile(page, join(directory, "two.ron"));
  const [first, second] = [await findText(page, /^First$/), await findText(page, /^Second$/)];
  /** @type {(label: {x: number, y: number}) => Promise<void>} */
  const clickMarker = ({ x, y }) => page.mouse.click(x, y - 15);
  /** @type {(shown: RegExp, typed: string) => Promise<void>} */
  const typeNumber = async (shown, typed) => {
    await clickText(page, shown);
    await waitForFrames(page, 3);
    await page.keyboard.type(typed);
  };
  await clickMarker(first);
  await typeNumber(/^77$/, "31");
  await clickMarker(second);
  await typeNumber(/^12$/, "45");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  const expectedText = LEVEL.replace("77", "31").replace("12", "45");
  assert.equal(await readFile(await download.path(), "utf8"), expectedText);

  await clickMarker(first);
  await waitForText(page, "31");
  const remove = await findText(page, /^Remove$/);
  await page.mouse.dblclick(remove.x, remove.y, { delay: 100 });
  await findText(page, /^Click something on the map/);
  assert.deepEqual((await readLevelTexts(page))[0].match(/First|Second/g), ["Second"]);

  await clickText(page, /^Text$/);
  await clickText(page, /^\(waves/);
  await waitForFrames(page, 2);
  await page.keyboard.press("Control+z");
  await waitForText(page, expectedText);

  await dropFile(page, join(directory, "broken.ron"));
  await findText(page, /^[\ue000-\uf8ff] 1$/);
  await clickText(page, /^Selected$/);
  const tab = await findText(page, /^Selected$/);
  await page.mouse.click(tab.x + 150, tab.y + 50);
  await waitForFrames(page, 2);
  await page.keyboard.press("Control+z");
  for (const text of [")", "//", "p"]) {
    await waitForFrames(page, 2);
    await page.keyboard.type(text);
  }
  await waitForText(page, "()//p");
  await page.keyboard.press("Control+z");
  await waitForStatus(page, ({ texts }) => texts.every(({ text }) => text !== "()//p"));
  await page.keyboard.press("Control+Shift+Z");
  await waitForText(page, "()//p");
  assert.deepEqual(errors, []);
});
