// Routes input events to the game or to the browser.

import { getElement } from "./overlay.js";

/** Reload, the address bar, the clipboard, zoom and the developer tools. */
const BROWSER_SHORTCUTS = /^[rlcvxij0=+-]$/i;

/** The hidden field that bevy_egui focuses to open the on-screen keyboard. */
const TEXT_AGENT_ID = "egui_text_agent";
/** The user agents in which bevy_egui reads characters and Backspace from that field. */
const TEXT_AGENT_DEVICES = /Android|iPhone|iPad|iPod|webOS|BlackBerry/;

/**
 * @param {EventTarget | null} target
 * @returns {boolean}
 */
function isTextAgent(target) {
  return target instanceof HTMLElement && target.id === TEXT_AGENT_ID;
}

/**
 * Makes the text agent count as part of the canvas, so that the game neither pauses nor loses keys
 * while the agent has the focus.
 * @param {HTMLCanvasElement} canvas
 * @returns {void}
 */
function connectTextAgent(canvas) {
  /** @type {(event: FocusEvent) => void} */
  const handleBlur = (event) => {
    if (event.target === canvas && isTextAgent(event.relatedTarget)) event.stopImmediatePropagation();
    if (!isTextAgent(event.target)) return;
    // The agent blurs and refocuses itself after each character, so wait for the final state.
    setTimeout(() => {
      if (!document.hasFocus()) canvas.dispatchEvent(new FocusEvent("blur"));
      else if (document.activeElement === document.body) canvas.focus();
    });
  };
  addEventListener("blur", handleBlur, { capture: true });
  addEventListener("focusin", ({ target }) => {
    if (isTextAgent(target)) canvas.dispatchEvent(new FocusEvent("focus"));
  });

  /** @type {(event: KeyboardEvent) => void} */
  const forwardKey = (event) => {
    const isText = [...event.key].length === 1 || /^(Backspace|Unidentified|Process)$/.test(event.key);
    const isReadByAgent = isText && TEXT_AGENT_DEVICES.test(navigator.userAgent);
    if (!isTextAgent(event.target) || event.isComposing || isReadByAgent) return;
    const { type, key, code, repeat, shiftKey, ctrlKey, altKey, metaKey } = event;
    canvas.dispatchEvent(new KeyboardEvent(type, { key, code, repeat, shiftKey, ctrlKey, altKey, metaKey }));
    if (key === "Tab") event.preventDefault();
  };
  addEventListener("keydown", forwardKey);
  addEventListener("keyup", forwardKey);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {void}
 */
export function captureInput(canvas) {
  // The game calls preventDefault on every key event. Disable that call for browser shortcuts.
  /** @type {(event: KeyboardEvent) => void} */
  const preserveShortcut = (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && BROWSER_SHORTCUTS.test(event.key);
    if (isShortcut || /^F(5|11|12)$/.test(event.key)) event.preventDefault = () => {};
  };
  addEventListener("keydown", preserveShortcut, { capture: true });
  canvas.addEventListener("pointerdown", () => canvas.focus());
  connectTextAgent(canvas);

  // macOS sends no key-up for a key that is released while Command is down.
  /** @type {Map<string, string>} */
  const pressedKeys = new Map();
  canvas.addEventListener("keydown", ({ code, key }) => pressedKeys.set(code, key));
  canvas.addEventListener("blur", () => pressedKeys.clear());
  canvas.addEventListener("keyup", (event) => {
    pressedKeys.delete(event.code);
    if (event.key !== "Meta") return;
    for (const [code, key] of pressedKeys) canvas.dispatchEvent(new KeyboardEvent("keyup", { code, key }));
  });

  // In Firefox the game locks the pointer while Shift is down. The lock may arrive after a short tap.
  document.addEventListener("pointerlockchange", () => {
    if (!pressedKeys.values().some((key) => key === "Shift")) document.exitPointerLock();
  });
}

/**
 * Calls `onFile` for a file that is dropped anywhere on the page, and prevents the browser from opening it.
 * @param {(file: File) => void} onFile
 * @returns {void}
 */
export function acceptDrops(onFile) {
  const hint = getElement("drop", HTMLElement);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hint.hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", () => (hint.hidden = true));
  addEventListener("drop", (event) => {
    event.preventDefault();
    hint.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (file) onFile(file);
  });
}
