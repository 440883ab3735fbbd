// The overlay that shows loading progress and fatal errors. Messages are set as text, never as HTML.

/**
 * Returns the element with `id`, or throws if it is missing or not of `type`.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function getElement(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`element #${id} is missing or is not an ${type.name}`);
}

const overlay = getElement("overlay", HTMLElement);
const progressBar = getElement("progress", HTMLProgressElement);
const message = getElement("message", HTMLElement);
let hasFailed = false;

/**
 * @param {string} text
 * @param {number} [fraction] From 0 to 1, or undefined for an indeterminate bar.
 * @returns {void}
 */
export function showProgress(text, fraction) {
  if (hasFailed) return;
  message.textContent = text;
  if (fraction === undefined) progressBar.removeAttribute("value");
  else progressBar.value = fraction;
}

/** @returns {void} */
export function hideOverlay() {
  overlay.hidden = !hasFailed;
}

/**
 * Shows the first fatal error. Later errors are its consequences, and are ignored.
 * @param {string} text
 * @param {unknown} [cause]
 * @returns {void}
 */
export function showError(text, cause) {
  if (hasFailed) return;
  hasFailed = true;
  message.textContent = text;
  const detail = getElement("detail", HTMLElement);
  detail.textContent = cause instanceof Error ? cause.message : String(cause ?? "");
  detail.hidden = !cause;
  const reload = getElement("reload", HTMLButtonElement);
  reload.onclick = () => location.reload();
  reload.hidden = overlay.hidden = false;
  progressBar.hidden = true;
}
