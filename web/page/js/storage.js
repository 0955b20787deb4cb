// The browser's storage, as JSON. Where a browser refuses it, values last until the page is closed.

class JsonStorage {
  /** @type {Map<string, string>} */
  #fallback = new Map();
  #storage;

  /** @param {() => Storage} storage Even naming it may throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} name */
  get(name) {
    try {
      return JSON.parse(this.#fallback.get(name) ?? this.#storage().getItem(name) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    try {
      this.#storage().setItem(name, JSON.stringify(value));
    } catch {
      this.#fallback.set(name, JSON.stringify(value));
    }
  }
}

/** Every tab shares it. */
export const kept = new JsonStorage(() => localStorage);
export const keptByTab = new JsonStorage(() => sessionStorage);

/**
 * @param {string} name
 * @param {() => unknown} react It runs when another tab changes that value.
 */
export function whenChangedElsewhere(name, react) {
  addEventListener("storage", ({ key }) => {
    // The key is null when all of the storage is cleared.
    if (key === name || key === null) react();
  });
}
