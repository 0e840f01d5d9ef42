// Scans on their way to the server. Each is kept in the browser, without its tail, until the server has stored it.
// They are read from storage each time, since another tab may work on the same delivery.

import { post, sleep, willPass } from "./api.js";
import { pathOf } from "./checks.js";
import { redraw } from "./render.js";
import { randomID, recall, remember } from "./state.js";
import { withoutTail } from "./tails.js";

const retryInterval = 1000;
const sendTimeout = 5000;
const maxAtOnce = 500;
const prefix = "scans ";

/**
 * @typedef {object} Entry A scan, or something that the clerk has done about one.
 * @property {string} key Of a scan, its id on the server.
 * @property {string} [code]
 * @property {boolean} [undo] It takes back the scan `of`, or else all scans of the code.
 * @property {string} [of]
 * @property {boolean} [aside]
 * @property {boolean} [held] It waits until it is clear which check the clerk works on.
 */

/** The ids of this browser's scans start with this. */
const browser = localStorage.getItem("browser") ?? randomID();
localStorage.setItem("browser", browser);

/** @type {(scan: {id?: string}) => boolean} */
export const isOwn = ({ id }) => Boolean(id?.startsWith(`${browser}.`));

/** @type {Map<string, string>} The scans as they came, by key. The server can read more forms than the page, so it gets these while it can. */
const whole = new Map();
/** @type {Set<string>} The checks whose entries are being sent. */
const sending = new Set();
/** @type {Map<string, import("./state.js").Problem & {isFinal: boolean}>} Why the last attempt for a check has failed. */
export const failures = new Map();

/** @type {{onReply: (check: string, reply: object) => void, onFailure: (check: string) => void}} */
export const listener = { onReply() {}, onFailure() {} };

/** @type {(check: string) => Entry[]} */
export const entriesOf = (check) => recall(localStorage, prefix + check) ?? [];

/** @type {(check: string, entries: Entry[]) => void} */
const setEntries = (check, entries) => remember(localStorage, prefix + check, entries.length > 0 ? entries : null);

/** The checks that have entries. @type {() => string[]} */
export const waitingChecks = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length))
    .sort();

/** @type {(entry: Entry) => boolean} */
export const isScan = (entry) => !entry.undo && !entry.aside;

/** Whether a check has entries that are not just now on their first way. @type {(check: string) => boolean} */
export const isBehind = (check) =>
  entriesOf(check).some((entry) => entry.held || failures.has(check) || !sending.has(check) || !whole.has(entry.key));

/** @type {(check: string, entry: Partial<Entry>, text?: string) => void} */
export function add(check, entry, text = entry.code) {
  const key = `${browser}.${randomID()}`;
  whole.set(key, text);
  setEntries(check, [...entriesOf(check), { key, ...entry }]);
  send(check);
}

/** @type {(check: string, text: string, held: boolean) => void} */
export const addScan = (check, text, held) => add(check, { code: withoutTail(text), held }, text);

/** Takes a scan back. One that seems unsent may have reached the server, unless it is held. @type {(check: string, id: string) => void} */
export function undoScan(check, id) {
  const entries = entriesOf(check);
  setEntries(
    check,
    entries.filter(({ key }) => key !== id),
  );
  if (!entries.some(({ key, held }) => key === id && held)) add(check, { undo: true, of: id });
}

/** Lets a check's held entries go, to itself or to the check that the clerk has joined. @type {(check: string, to?: string) => void} */
export function release(check, to = check) {
  const entries = entriesOf(check).map((entry) => ({ ...entry, held: false }));
  setEntries(check, []);
  setEntries(to, [...entriesOf(to), ...entries]);
  send(to);
}

/** @param {string} check */
export function discard(check) {
  setEntries(check, []);
  failures.delete(check);
}

/** @type {(entry: Entry) => string} */
const kindOf = ({ undo, of, aside }) => (of ? "undoScans" : undo ? "undoCodes" : aside ? "aside" : "scans");

/** Sends entries of one kind. @type {(check: string, entries: Entry[]) => Promise<object>} */
function request(check, entries) {
  const codes = entries.map(({ key, code }) => whole.get(key) ?? code);
  const [route, body] = {
    scans: ["scans", { codes, ids: entries.map(({ key }) => key) }],
    undoScans: ["scans/undo", { ids: entries.map(({ of }) => of) }],
    undoCodes: ["scans/undo", { codes }],
    aside: ["scans/aside", { codes }],
  }[kindOf(entries[0])];
  return post(`${pathOf(check)}/${route}`, body, {}, { signal: AbortSignal.timeout(sendTimeout) });
}

/** @type {(check: string) => Entry[]} */
function nextEntries(check) {
  const entries = entriesOf(check);
  const end = entries.findIndex((entry, i) => entry.held || kindOf(entry) !== kindOf(entries[0]) || i === maxAtOnce);
  return end < 0 ? entries : entries.slice(0, end);
}

/** Sends a check's entries in their order, until the server takes them or refuses them for good. @param {string} check */
export async function send(check) {
  if (sending.has(check)) return;
  sending.add(check);
  for (let entries = nextEntries(check); entries.length > 0; entries = nextEntries(check)) {
    const reply = await request(check, entries).catch((problem) => {
      failures.set(check, Object.assign(problem, { isFinal: !willPass(problem) && problem.status < 500 }));
      listener.onFailure(check);
    });
    if (reply) {
      const sent = new Set(entries.map(({ key }) => key));
      listener.onReply(check, reply); // It keeps the unreadable scans, so it comes first.
      setEntries(
        check,
        entriesOf(check).filter(({ key }) => !sent.has(key)),
      );
      for (const key of sent) whole.delete(key);
      failures.delete(check);
    } else if (failures.get(check).isFinal) {
      break; // The entries stay, for example until the user has a key with more rights.
    } else {
      await sleep(retryInterval);
    }
  }
  sending.delete(check);
  redraw();
}

/** Sends what is left from an earlier visit. */
export const sendAll = () => waitingChecks().forEach(send);
