// Browsers suspend audio until the first user gesture.

/**
 * Starts the game's audio on the first click, tap or key. Call it before the game's script loads.
 * @returns {void}
 */
export function startSoundOnInput() {
  if (!window.AudioContext) return;
  /** @type {AudioContext[]} */
  const contexts = [];
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      contexts.push(this);
    }
  };
  // The listeners are never removed, since a phone call or a locked screen suspends audio again.
  for (const type of ["pointerup", "touchend", "keydown"]) {
    const resumeAudio = () => {
      // If resume() rejects, the next input retries.
      for (const context of contexts) if (context.state !== "running") context.resume().catch(() => {});
    };
    addEventListener(type, resumeAudio, { capture: true });
  }
}
