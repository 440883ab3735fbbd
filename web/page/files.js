// File import and export.

import { getElement } from "./overlay.js";
import { clearLink } from "./links.js";

/** @typedef {import("./game.js").Game} Game */

/**
 * @param {Game} game
 * @param {File} file
 * @returns {Promise<void>}
 */
export async function openFile(game, file) {
  // One byte past the limit is enough for the game to reject the file.
  const prefix = file.slice(0, game.fileLimit() + 1);
  const content = await prefix.arrayBuffer().catch(() => undefined);
  clearLink();
  game.openFile(file.name, content && new Uint8Array(content));
  getElement("fray", HTMLCanvasElement).focus();
}

/**
 * Opens the browser's file picker, and passes the chosen file to the game.
 * @param {Game} game
 * @param {string} accept The extensions to offer, such as ".ron".
 * @returns {void}
 */
export function promptForFile(game, accept) {
  const picker = getElement("file", HTMLInputElement);
  // iOS disables every file when it has no media type for an extension.
  picker.accept = navigator.maxTouchPoints > 0 ? "" : accept;
  // Choosing the same file twice would otherwise fire no change event.
  picker.value = "";
  picker.onchange = () => {
    const file = picker.files?.[0];
    if (file) void openFile(game, file);
  };
  picker.click();
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {void}
 */
export function saveFile(name, text) {
  const link = document.createElement("a");
  // Browsers add ".txt" to the name of a file with a text media type.
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Requests confirmation before the page unloads, while `hasUnsavedData` is true.
 * @param {boolean} hasUnsavedData
 * @returns {void}
 */
export function setUnsaved(hasUnsavedData) {
  window.onbeforeunload = hasUnsavedData ? (event) => event.preventDefault() : null;
}
