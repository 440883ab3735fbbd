// Runs the built game in headless Chromium.

import { after, before } from "node:test";
import { chromium } from "playwright-core";

import { startHost } from "./host.js";

/** @typedef {import("playwright-core").Page} Page */

/** The timeout of every wait. With software rendering, one frame can take seconds. */
export const TIMEOUT_MS = 120_000;

/**
 * @param {string[]} [flags]
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launchBrowser(flags = []) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });
}

/**
 * @typedef {object} Tab
 * @property {Page} page A blank page.
 * @property {import("./host.js").Host} site
 * @property {string[]} errors Console errors and uncaught exceptions.
 */

/**
 * Starts a browser and a host for the tests of one file.
 * @returns {(test: import("node:test").TestContext, options?: import("playwright-core").BrowserContextOptions) => Promise<Tab>}
 *   Opens a tab with empty storage, which closes when its test ends.
 */
export function useBrowser() {
  /** @type {import("playwright-core").Browser} */
  let browser;
  /** @type {import("./host.js").Host} */
  let site;
  before(async () => {
    site = await startHost();
    browser = await launchBrowser();
  });
  after(async () => {
    site?.close();
    await browser?.close();
  });
  return async (test, options) => {
    const context = await browser.newContext({ viewport: { width: 640, height: 400 }, ...options });
    test.after(() => context.close());
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    /** @type {string[]} */
    const errors = [];
    page.on("console", (message) => {
      // Bevy logs every level with console.log.
      if (message.type() === "error" || message.text().includes("%cERROR")) errors.push(message.text());
    });
    page.on("pageerror", (error) => errors.push(String(error)));
    return { page, site, errors };
  };
}
