// The end of the scanning: the differences, and putting the goods in a place or shipping them.

import { link } from "./address.js";
import { download, post } from "./api.js";
import { pathOf } from "./checks.js";
import { confirmed } from "./dialogs.js";
import { entriesOf } from "./outbox.js";
import { card, codeText, notice, small } from "./parts.js";
import { placeField } from "./places.js";
import { focus, h } from "./render.js";
import { state } from "./state.js";
import { dateTime, lang, messageText, placeName, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {import("./dock.js").Dock} Dock */

/** Throws while the result is not final. @type {(id: string) => void} */
function requireAllSent(id) {
  const unsent = entriesOf(id).length;
  if (unsent > 0) throw new Error(say("receive.unsent", unsent));
}

/** From then on only what was scanned counts, even if that is nothing. @type {(id: string) => Promise<object>} */
const closeScans = (id) => post(`${pathOf(id)}/scans`, { codes: [] });

/** A text that changes when a scan is added or taken back. @type {(scans: object) => string} */
const stampOf = ({ matched, latest }) => JSON.stringify([matched, latest.map(({ id, cis }) => id ?? cis)]);

/**
 * A scan that comes while the focus is in the place's field ends up after the place's name, and its Enter sends the form.
 * @type {(text: string) => ?string}
 */
const scanIn = (text) =>
  (text.match(/(\][a-z]\d)?01\d{14}(21|1[13]).+/i) ?? text.match(/(\][a-z]\d)?(00)?\d{18}$/i))?.[0];

/** @type {(screen: object, refused: number, actions: object) => Promise<void>} */
async function put({ argument: id, data }, refused, { reread, scan }) {
  const stray = scanIn(data.place);
  if (stray) {
    data.place = data.place.slice(0, -stray.length);
    focus("scan");
    return scan(stray);
  }
  requireAllSent(id);
  const place = { place: data.place.trim(), account: state.account || undefined };
  if (refused > 0 && !(await confirmed(say("receive.put_question", refused), say("receive.put")))) return;
  const stamp = stampOf(await closeScans(id));
  const reply = await post(`${pathOf(id)}/stock`, place);
  await reread();
  data.put = { ...reply, place, stamp };
  focus("scan");
}

/** @type {(data: Dock & {put?: object}) => Child} */
function putResult({ put, moved, scans }) {
  if (!put) return moved && notice("ok", say("receive.was_put", moved.place, dateTime(moved.at)));
  if (put.stamp !== stampOf(scans)) return notice("warn", say("receive.put_stale"));
  const { added, kept, removed, rejections = [] } = put;
  return notice(
    rejections.length > 0 ? "warn" : "ok",
    say("receive.put_done", placeName(put.place), added + put.moved + kept),
    removed > 0 && ` ${say("receive.taken_back", removed)}`,
    rejections.map(({ text, message, cause }) => small(codeText(text), `: ${messageText(message, cause)}`)),
  );
}

/** @type {(screen: object, refused: number, actions: object) => Child} */
function putForm(screen, refused, actions) {
  const { data } = screen;
  data.place ??= data.moved?.place;
  return [
    h(
      "form.row",
      { onsubmit: () => put(screen, refused, actions) },
      placeField("put-place", say("place"), data),
      h("button.primary", { id: "put" }, say("receive.put")),
    ),
    h("div.name", { id: "put-result", role: "status" }, putResult(data)),
  ];
}

/** @type {(screen: object, refused: number, force: boolean, reread: Function) => Promise<void>} */
async function ship({ argument: id, data }, refused, force, reread) {
  requireAllSent(id);
  const question =
    (force && say("ship.force_question")) ||
    (data.scans.revision === 0 && say("ship.unscanned_question")) ||
    (refused > 0 && say("ship.refusals_question", refused));
  if (question && !(await confirmed(question, say(force ? "ship.force" : "ship.go")))) return;
  const problem = await post(`${pathOf(id)}/ship`, { force }).then(
    () => null,
    (problem) => problem,
  );
  if (problem && problem.code !== "not_shippable") throw problem;
  await reread();
  data.unshippable = problem && stampOf(data.scans); // It is said until the scans change.
}

/** @type {(screen: object, refused: number, reread: Function) => Child} */
function shipForm(screen, refused, reread) {
  const { moved, scans, check, unshippable } = screen.data;
  const result = (...children) => h("div.name", { id: "ship-result", role: "status" }, children);
  if (moved) return result(notice("ok", say("ship.done", moved.place, dateTime(moved.at))));
  const isRefused = unshippable === stampOf(scans);
  const { missing, extra } = scans.matched;
  const why = [
    scans.revision > 0 && missing + extra > 0 && say("ship.differs", missing, extra),
    say("ship.see_problems"),
  ];
  return [
    h(
      "p.row",
      {},
      h(
        "button.primary",
        { id: "ship", onclick: () => ship(screen, refused, false, reread) },
        say("ship.go_from", check.from),
      ),
      isRefused &&
        h("button", { id: "ship-force", onclick: () => ship(screen, refused, true, reread) }, say("ship.force")),
    ),
    result(
      isRefused &&
        notice(
          "bad",
          h("strong", {}, say("ship.refused")),
          why.map((text) => text && h("p", {}, text)),
        ),
    ),
  ];
}

/** @type {(screen: typeof state.screen, refused: number, actions: object) => Child} */
export function endCard(screen, refused, actions) {
  const { view, argument: id, data } = screen;
  async function downloadDifferences() {
    requireAllSent(id);
    if (view === "receive") await closeScans(id);
    await download(`${pathOf(id)}/report`, { differences: true, lang });
  }
  return card(
    say("receive.end"),
    { id: "scan-end" },
    view === "ship" ? shipForm(screen, refused, actions.reread) : putForm(screen, refused, actions),
    h(
      "p.row",
      {},
      h("button", { id: "differences", onclick: downloadDifferences }, say("receive.differences")),
      h("a", { id: "receive-result", href: link("check", id) }, say("receive.result")),
    ),
  );
}
