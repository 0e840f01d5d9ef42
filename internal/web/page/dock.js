// Receiving and shipping: scans against a document. This file keeps a screen's data in step with the server.

import { go, link } from "./address.js";
import { get, keepReading } from "./api.js";
import { awaitCheck, checkName, pathOf } from "./checks.js";
import { changeNote, isOnScreen, noteOf } from "./dock_notices.js";
import { openStart, startView, takeDocument } from "./dock_start.js";
import { dockView } from "./dock_view.js";
import { documentName } from "./goods.js";
import { add, addScan, entriesOf, failures, isBehind, isOwn, listener, release, undoScan } from "./outbox.js";
import { readPlaces } from "./places.js";
import { focus } from "./render.js";
import { isRefusal, kindOf, worstScan } from "./scan_answer.js";
import { play } from "./sounds.js";
import { state } from "./state.js";
import { say } from "./words.js";

/**
 * @typedef {object} Dock The data of the screen.
 * @property {object} [check]
 * @property {string} [name]
 * @property {object[]} [goods]
 * @property {object[]} [problems] The document's reasons, with their numbers of lines.
 * @property {object} [scans] The server's newest reply about the scanning.
 * @property {{place: string, at: string}} [moved] Where and when the goods were received or shipped.
 * @property {object[]} [others] The other checks in which the document is being scanned.
 * @property {boolean} [isSettled] It is clear that the clerk works on this check, so her scans may be sent.
 * @property {{scan?: object, tone?: string, title?: string, text?: string}} [answer] What stands in large type.
 * @property {Set<string>} [heard] The ids of the refusals that have sounded.
 */

const followInterval = 1000;
/** Every so many reads, the server compares the lines with the newest answers, and the page asks about other receipts. */
const roundsToCompare = 30;
const roundsToAskAround = 5;

/** @type {(data: Dock, tone: string, title: string, text?: string) => void} */
const tell = (data, tone, title, text) => void (data.answer = { tone, title, text });

/** @type {(data: Dock, scan: object) => void} */
function announce(data, scan) {
  data.answer = { scan };
  play(kindOf(scan));
}

/** Takes a reply about the scanning, unless a newer one has overtaken it. @type {(id: string, data: Dock, scans: object) => void} */
function takeScans(id, data, scans) {
  if (!data.check || scans.revision < data.scans?.revision) return;
  data.scans = scans;
  if (scans.moved_at) data.moved = { place: scans.place, at: scans.moved_at };
  const own = scans.refusals.filter(isOwn);
  changeNote(id, { refused: own.length });

  const late = data.heard && own.find((scan) => !data.heard.has(scan.id));
  data.heard = new Set([...(data.heard ?? []), ...own.map((scan) => scan.id)]);
  const shown = data.answer?.scan;
  const update = shown?.checking && scans.latest.find((scan) => scan.id === shown.id);
  if (late) announce(data, late);
  else if (update && kindOf(update) !== kindOf(shown)) announce(data, update);
  else if (update) data.answer = { scan: update };
}

listener.onReply = (id, reply) => {
  const stillWanted = new Set(entriesOf(id).map(({ key }) => key));
  const answers = (reply.answers ?? []).filter((scan) => stillWanted.has(scan.id));
  const unreadable = answers.filter((scan) => scan.reasons.includes("unreadable"));
  changeNote(id, { unreadable: [...unreadable.toReversed(), ...noteOf(id).unreadable] });
  if (!isOnScreen(id)) {
    if (answers.some(isRefusal)) play("bad");
    return changeNote(id, { refused: reply.refusals.filter(isOwn).length });
  }
  const { data } = state.screen;
  if (answers.length > 0) announce(data, worstScan(answers));
  for (const scan of answers.filter(isRefusal)) data.heard?.add(scan.id);
  takeScans(id, data, reply);
};

listener.onFailure = (id) => {
  if (!isOnScreen(id)) return;
  const { data } = state.screen;
  const { isFinal, message } = failures.get(id);
  const title = say(isFinal ? "scan.refused" : "scan.kept");
  if (isFinal || data.answer?.title !== title) play(isFinal ? "bad" : "unknown");
  tell(data, isFinal ? "bad" : "unknown", title, message);
};

/**
 * Takes the other receipts of the document. While this one has no scans, the clerk must choose.
 * @type {(id: string, data: Dock, others: {items: object[]}) => void}
 */
function takeOthers(id, data, { items }) {
  const hasBegun = data.scans.revision > 0 || entriesOf(id).some((entry) => !entry.held);
  data.others = items;
  data.isSettled = hasBegun || items.length === 0 || Boolean(noteOf(id).isSeparate);
  if (data.isSettled) release(id);
}

/** @type {(id: string, quick?: boolean) => Promise<object>} */
const readScans = (id, quick = true) => get(`${pathOf(id)}/scans`, { quick });

/** @type {(id: string) => Promise<{items: object[]}>} */
const readOthers = (id) => get(`${pathOf(id)}/others`);

/** @type {(id: string, data: Dock) => Promise<void>} */
async function readProblems(id, data) {
  const { items } = await get(`${pathOf(id)}/reasons`);
  data.problems = items.filter(({ reason }) => !["missing", "extra"].includes(reason));
}

/** @type {(id: string, data: Dock, round: number) => Promise<void>} */
async function follow(id, data, round) {
  const awaitsRegistry = data.scans.state === "running" || data.scans.unanswered > 0;
  takeScans(id, data, await readScans(id, !awaitsRegistry && round % roundsToCompare !== 0));
  if (round % roundsToAskAround === 0 && data.scans.revision === 0) takeOthers(id, data, await readOthers(id));
}

/** @type {(screen: typeof state.screen) => Promise<void>} */
async function openDock({ view, argument: id, data }) {
  const hasScans = (check) => Boolean(check.matched); // It may run again and again, while a colleague scans.
  const check = await awaitCheck(id, data, hasScans).catch((problem) => {
    if (problem.status === 404) {
      changeNote(id, null);
      release(id); // The outbox then learns that too, and offers to discard the scans.
    }
    throw problem;
  });
  if (view === "ship" && !check.from) return go(link("ship", "", { check: id }), { replace: true });
  if (view === "receive" && check.from) return go(link("ship", id), { replace: true });
  const [{ items: goods }, scans, others] = await Promise.all([
    get(`${pathOf(id)}/goods`, { quick: true }),
    readScans(id),
    readOthers(id),
  ]);
  Object.assign(data, { check, goods, name: goods[0] ? documentName(goods[0]) : checkName(check) });
  changeNote(id, { view, name: data.name });
  takeScans(id, data, scans);
  takeOthers(id, data, others);
  keepReading(followInterval, (round) => follow(id, data, round));
  await Promise.all([readProblems(id, data), readPlaces(data)]);
}

/** What the clerk can do on the screen. @type {(screen: typeof state.screen) => Record<string, Function>} */
const actionsOf = ({ view, argument: id, data }) => ({
  /** @param {string} text */
  scan(text) {
    if (view === "ship" && data.moved) {
      play("bad");
      return tell(data, "bad", say("scan.refused"), say("ship.too_late"));
    }
    const mustWait = !data.isSettled || isBehind(id);
    changeNote(id, { view });
    addScan(id, text, !data.isSettled);
    if (!mustWait) return;
    play("unknown");
    tell(
      data,
      "unknown",
      say("scan.kept"),
      data.others && !data.isSettled ? say("join.choose") : failures.get(id)?.message,
    );
  },

  /** @param {{id: string, cis: string}} scan */
  undo(scan) {
    undoScan(id, scan.id);
    tell(data, "unknown", say("scan.undone"), scan.cis);
    focus("scan");
  },

  /** Goods that are not to be shipped leave the scans. Those that are not received stay, for the supplier to see. @param {object} scan */
  dealWith(scan) {
    if (scan.reasons.includes("unreadable"))
      changeNote(id, { unreadable: noteOf(id).unreadable.filter((other) => other.id !== scan.id) });
    else add(id, { code: scan.cis, [view === "ship" ? "undo" : "aside"]: true });
    if (data.answer?.scan?.id === scan.id) data.answer = null;
    focus("scan");
  },

  /** @param {string} other */
  join(other) {
    changeNote(other, { view });
    release(id, other);
    go(link(view, other), { replace: true });
  },

  workSeparately() {
    changeNote(id, { isSeparate: true });
    data.isSettled = true;
    release(id);
    focus("scan");
  },

  async reread() {
    takeScans(id, data, await readScans(id));
    await readProblems(id, data);
  },
});

/** @type {import("./main.js").Screen} */
export const dockScreen = {
  takeFile: takeDocument,
  open: (screen) => (screen.argument ? openDock(screen) : openStart(screen)),
  view: (screen) => (screen.argument ? dockView(screen, actionsOf(screen)) : startView(screen)),
};
