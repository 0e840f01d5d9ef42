// What the browser remembers of the deliveries that it has scanned, and the notices about them on every screen.

import { link } from "./address.js";
import { confirmed } from "./dialogs.js";
import { discard, entriesOf, failures, isBehind, send, waitingChecks } from "./outbox.js";
import { h } from "./render.js";
import { recall, remember, state } from "./state.js";
import { say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/**
 * @typedef {object} Note
 * @property {string} view
 * @property {string} name
 * @property {object[]} unreadable The scans that the server could not read, which it does not keep.
 * @property {number} refused How many of this browser's scans were refusals when it last heard.
 * @property {boolean} [isSeparate] The clerk has chosen not to join another receipt.
 */

const maxNotes = 20;

/** @type {() => Record<string, Note>} */
const notes = () => recall(localStorage, "docks") ?? {};

/** @type {(check: string) => Note} */
export const noteOf = (check) => notes()[check] ?? { view: "receive", name: "", unreadable: [], refused: 0 };

/** With null for the changes, it forgets the check. @type {(check: string, changes: ?Partial<Note>) => void} */
export function changeNote(check, changes) {
  const note = changes && { ...noteOf(check), ...changes };
  if (JSON.stringify(note) === JSON.stringify(notes()[check])) return;
  const others = Object.entries(notes()).filter(([id]) => id !== check);
  remember(localStorage, "docks", Object.fromEntries([...others.slice(-maxNotes), ...(note ? [[check, note]] : [])]));
}

/** @type {(check: string) => boolean} */
export const isOnScreen = (check) => ["receive", "ship"].includes(state.screen.view) && state.screen.argument === check;

/** @type {(check: string) => Child} */
function linkTo(check) {
  const { view, name } = noteOf(check);
  return !isOnScreen(check) && h("a.name", { href: link(view, check) }, name || say(`tab.${view}`));
}

/** @type {(check: string) => Child} */
function unsentNotice(check) {
  const count = entriesOf(check).length;
  const failure = failures.get(check);
  const waiting = say(entriesOf(check)[0].held && !isOnScreen(check) ? "unsent.held" : "receive.unsent", count);
  async function giveUp() {
    if (await confirmed(say("unsent.discard_question", count), say("unsent.discard"))) discard(check);
  }
  return h(
    `div.notice.row.unsent.${failure?.isFinal ? "bad" : "warn"}`,
    { key: check, role: "status" },
    h("span.grow", {}, failure?.isFinal ? say("unsent.refused", count, failure.message) : waiting, " ", linkTo(check)),
    failure?.isFinal && [
      h("button.slim", { onclick: () => send(check) }, say("run.retry")),
      h("button.slim", { onclick: giveUp }, say("unsent.discard")),
    ],
  );
}

/** @type {(entry: [string, Note]) => Child} */
function refusalNotice([check, { unreadable, refused }]) {
  const count = unreadable.length + refused;
  return (
    count > 0 &&
    !isOnScreen(check) &&
    h("div.notice.bad.refused", {}, say("refusals.title", count), " · ", linkTo(check))
  );
}

export const dockNotices = () => [
  waitingChecks().filter(isBehind).map(unsentNotice),
  Object.entries(notes()).map(refusalNotice),
];
