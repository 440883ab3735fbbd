// Loads the game and connects it to the page. The Rust side is src/arena/web/page.rs.

import { getElement, hideOverlay, showError, showProgress } from "./overlay.js";
import { downloadModule } from "./download.js";
import { openFile, promptForFile, saveFile, setUnsaved } from "./files.js";
import { acceptDrops, captureInput } from "./input.js";
import { clearLink, copyLink, promptForCode } from "./links.js";
import { startSoundOnInput } from "./sound.js";

/** @typedef {import("./game.js").Game} Game */

const canvas = getElement("fray", HTMLCanvasElement);
const { version, bytes } = document.body.dataset;

/**
 * @param {unknown} cause
 * @returns {void}
 */
function reportCrash(cause) {
  showError("The game has crashed. Your saved progress is kept.", cause);
}

/** @returns {boolean} */
function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

/** @returns {Promise<Game | undefined>} */
async function startGame() {
  if (typeof WebAssembly !== "object" || !hasWebGl2()) {
    showError(
      "The game needs WebGL2 and WebAssembly, and this browser does not offer both. " +
        "Turn on hardware acceleration in its settings, or try a current Firefox, Chrome or Safari.",
    );
    return;
  }
  startSoundOnInput();
  captureInput(canvas);

  /** @type {[Game, WebAssembly.Module]} */
  let loaded;
  try {
    loaded = await Promise.all([
      import(`./fray.js?${version}`),
      downloadModule(`fray_bg.wasm?${version}`, Number(bytes), (fraction) =>
        showProgress(`Downloading… ${Math.floor(fraction * 100)}%`, fraction),
      ),
    ]);
  } catch (error) {
    showError("The download failed. Check your connection, then reload the page.", error);
    return;
  }
  const [game, module] = loaded;

  showProgress("Starting…");
  window.frayPage = {
    game,
    crashed: reportCrash,
    copyLink: (fragment) => void copyLink(game, fragment),
    clearLink,
    promptForCode: () => promptForCode(game),
    promptForFile: (accept) => promptForFile(game, accept),
    download: saveFile,
    setUnsaved,
    firstFrame() {
      performance.mark("first-frame");
      hideOverlay();
      canvas.focus();
    },
  };
  // Browser extensions raise errors of their own, which are not fatal.
  addEventListener("error", ({ error, filename }) => {
    if (error instanceof WebAssembly.RuntimeError || filename.includes("/fray")) reportCrash(error);
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof WebAssembly.RuntimeError) reportCrash(reason);
  });
  canvas.addEventListener("webglcontextlost", () =>
    showError("The browser has reset the game's graphics (WebGL context lost). Your saved progress is kept."),
  );
  await game.default({ module_or_path: module });

  const openLink = () => game.openLink(location.hash.slice(1));
  addEventListener("hashchange", openLink);
  openLink();
  return game;
}

const gamePromise = startGame().catch((error) => void reportCrash(error));
acceptDrops(async (file) => {
  const game = await gamePromise;
  if (game) await openFile(game, file);
});
