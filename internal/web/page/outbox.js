// Scans on their way to the server. Each is kept in the browser, without its tail, until the server has stored it.

import { post } from "./api.js";
import { sleep } from "./dom.js";
import { withoutTail } from "./scanner.js";

const retryInterval = 1000;
const sendTimeout = 5000;
const maxAtOnce = 500;

/** @typedef {{key: string, code: string, undo: boolean}} Entry */

export class Outbox {
  /** The scans as they came, by key. The server can read more forms than the page, so it gets these while it can. */
  #whole = new Map();
  #sending = false;

  /**
   * @param {string} check its id
   * @param {{onReply: (reply: object) => void, onFailure: (error: Error, isFinal: boolean) => void}} listener
   */
  constructor(check, listener) {
    Object.assign(this, { check, listener });
  }

  /**
   * The entries that are not sent yet. They are read from storage each time, since another tab may work on the same
   * delivery.
   * @returns {Entry[]}
   */
  get entries() {
    return JSON.parse(localStorage.getItem(`scans ${this.check}`)) ?? [];
  }

  set entries(entries) {
    if (entries.length) localStorage.setItem(`scans ${this.check}`, JSON.stringify(entries));
    else localStorage.removeItem(`scans ${this.check}`);
  }

  /** @type {(text: string, undo?: boolean) => void} */
  add(text, undo = false) {
    const key = Math.random().toString(36);
    this.#whole.set(key, text);
    this.entries = [...this.entries, { key, code: undo ? text : withoutTail(text), undo }];
    this.send();
  }

  /** Sends the entries in their order, and tries again until the server takes them or refuses them for good. */
  async send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let entries = this.entries; entries.length > 0; entries = this.entries) {
      const { undo } = entries[0];
      const end = entries.findIndex((entry, i) => entry.undo !== undo || i === maxAtOnce);
      const sent = new Map(
        entries.slice(0, end < 0 ? undefined : end).map(({ key, code }) => [key, this.#whole.get(key) ?? code]),
      );
      try {
        const reply = await post(
          `checks/${this.check}/scans${undo ? "/undo" : ""}`,
          { codes: [...sent.values()] },
          {},
          { signal: AbortSignal.timeout(sendTimeout) },
        );
        this.entries = this.entries.filter(({ key }) => !sent.has(key));
        for (const key of sent.keys()) this.#whole.delete(key);
        this.listener.onReply(reply);
      } catch (error) {
        const isFinal = error.status < 500 && ![408, 429].includes(error.status) && error.code !== "still_running";
        this.listener.onFailure(error, isFinal);
        if (isFinal) break; // The entries stay, for example until the user has a key with more rights.
        await sleep(retryInterval);
      }
    }
    this.#sending = false;
  }
}
