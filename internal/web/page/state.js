// All that the page shows. Code changes this object, and render.js makes the page agree with it.

/** @typedef {{view: string, argument: string, params: Record<string, string>}} Address */
/** @typedef {Error & {status?: number, code?: string, detail?: string}} Problem */

/** What the server has told the page about itself. */
export const settings = {
  hasAccounts: "accounts" in document.body.dataset,
  hasSample: "sample" in document.body.dataset,
  timezone: document.body.dataset.timezone,
};

export const state = {
  /**
   * The screen that the address names. Its `data` lasts while the view and the argument stay the same. Its signal is
   * aborted when the address changes.
   * @type {Address & {data: object, signal?: AbortSignal}}
   */
  screen: { view: "", argument: "", params: {}, data: {} },
  /** @type {?Problem} Why the last action has failed. */
  error: null,
  /** @type {?Problem} Why the server cannot be read now. The page keeps trying. */
  trouble: null,
  /** @type {?{text: string, answers: string[], choose: (answer: number) => void}} */
  question: null,
  /** @type {?{answer: (key: ?string) => void, isAnswered: Promise<boolean>}} */
  keyPrompt: null,
  /** @type {?string[]} The accounts that the key may use. */
  accounts: null,
  /** The chosen account, or "" for none. */
  account: "",
  /** @type {Map<string, boolean>} The folds that the user has opened or closed. */
  folds: new Map(),
  /** @type {Set<string>} The ticked rows. Like the folds, they outlast their screen, so that Back finds them. */
  ticks: new Set(),
  /** The form of the screen Check. See draft.js. */
  draft: {},
};

/** @type {(storage: Storage, key: string) => ?object} */
export const recall = (storage, key) => JSON.parse(storage.getItem(key));

/** Keeps a value in the browser, or removes it if it is null. @type {(storage: Storage, key: string, value: ?object) => void} */
export const remember = (storage, key, value) =>
  value ? storage.setItem(key, JSON.stringify(value)) : storage.removeItem(key);

export const randomID = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("");
