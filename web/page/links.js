// Shares a fight as a link, or as a code where the page has no permanent URL.

import { getElement } from "./overlay.js";

/** @typedef {import("./game.js").Game} Game */

/**
 * Shows `text` selected in a dialog, for the user to copy.
 * @param {string} label
 * @param {string} text
 * @returns {void}
 */
function showShareDialog(label, text) {
  getElement("link-label", HTMLLabelElement).textContent = label;
  const field = getElement("link", HTMLInputElement);
  field.value = text;
  getElement("share", HTMLDialogElement).showModal();
  field.select();
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} False without a clipboard, as on plain HTTP pages and in most frames.
 */
async function writeClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Game} game
 * @param {string} fragment
 * @returns {Promise<void>}
 */
export async function copyLink(game, fragment) {
  // The address of a frame on a host such as itch.io changes with each upload, and the page around
  // the frame does not forward its fragment.
  if (window.top !== window) {
    const status = (await writeClipboard(fragment)) ? "This fight's code is copied." : "Copy this fight's code.";
    showShareDialog(`${status} To play it, choose Paste code on the title screen.`, fragment);
    return;
  }
  const url = new URL(`#${fragment}`, location.href).href;
  if (await writeClipboard(url)) game.linkCopied();
  else showShareDialog("Copy this link to share the fight.", url);
}

/**
 * Removes the fragment from the page's address, so that a reload shows the title screen.
 * @returns {void}
 */
export function clearLink() {
  if (!location.hash) return;
  try {
    history.replaceState(null, "", location.href.split("#")[0]);
  } catch {
    // A sandboxed frame may not change its address.
  }
}

/**
 * Asks for a code or link, and passes it to the game.
 * @param {Game} game
 * @returns {void}
 */
export function promptForCode(game) {
  const dialog = getElement("paste", HTMLDialogElement);
  const field = getElement("code", HTMLInputElement);
  field.value = dialog.returnValue = "";
  dialog.onclose = () => {
    getElement("fray", HTMLCanvasElement).focus();
    if (dialog.returnValue === "play") game.openCode(field.value);
  };
  dialog.showModal();
}
