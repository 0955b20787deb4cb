// State that views follow, and work that must not run twice at once.

export class Observable extends EventTarget {
  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {() => unknown} react
   * @param {AbortSignal} [signal]
   */
  onChange(react, signal) {
    this.addEventListener("change", react, signal && { signal });
  }
}

/**
 * Calls that come while `work` runs share one more run of it. Each resolves when that is done.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isWanted = false;
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isWanted = true;
    running ??= run();
    return running;
  };
}

/** @param {number} millis */
export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
