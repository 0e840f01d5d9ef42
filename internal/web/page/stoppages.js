// What has stopped the checking of codes, since when, and whether someone must act.

import { fold, forAdministrator } from "./parts.js";
import { h } from "./render.js";
import { actorName, dateTime, lang, messageText, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** The server's own text of the cause is English, so other readers get only its HTTP status. @type {(breaker: object) => Child} */
function outageCause({ kind, cause = "" }) {
  const [, status] = cause.match(/\bHTTP (\d{3})\b/) ?? [];
  const detail =
    lang === "en"
      ? cause
      : [status && say("outage.status", status), say("outage.whole_text")].filter(Boolean).join(" ");
  return [h("p", {}, say(`outage.fix.${kind}`)), h("p.name", {}, detail)];
}

/** @type {(work: object) => Child[]} */
function stoppagesOf({ account, breaker, pauses, load }) {
  const notice = (key, tone, text, detail) =>
    h(`div.notice.name.${tone}`, { key: `${account} ${key}` }, account && `${account}: `, text, detail);
  const pauseNotice = ({ lane, automatic, since, until, by, reason }) => {
    const what = say(`lane.${lane}`);
    if (automatic)
      return notice(
        lane,
        "bad",
        say("run.stopped", what, dateTime(since)),
        forAdministrator(`pause ${account} ${lane}`, reason),
      );
    const end = until ? say("run.paused_until", dateTime(until)) : say("run.paused_for_now");
    return notice(
      lane,
      "warn",
      [say("run.paused", what, actorName(by), dateTime(since)), reason, end].filter(Boolean).join(". "),
    );
  };
  const outage = () =>
    notice(
      "outage",
      breaker.needs_action ? "bad" : "warn",
      say("run.outage", dateTime(breaker.since), messageText({ code: `outage.${breaker.kind}` })),
      fold(`outage ${account}`, say("details"), () => outageCause(breaker)),
    );
  const silence =
    load.unanswered_since && notice("silence", "warn", say("run.unanswered", dateTime(load.unanswered_since)));
  return [breaker.open ? outage() : silence, ...pauses.map(pauseNotice)];
}

/** @type {(status: object) => Child[]} */
export const stoppages = (status) => (status.accounts ?? [status]).flatMap(stoppagesOf).filter(Boolean);
