// What the screens share about checks: starting one, waiting for it, and the list of recent ones.

import { link } from "./address.js";
import { get, patiently, post } from "./api.js";
import { badge, card, named, notice, progress, table } from "./parts.js";
import { h } from "./render.js";
import { randomID, state } from "./state.js";
import { dateTime, number, say, sayTo } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** After so many milliseconds with no new verdict, the user is told. */
const slowAfter = 4000;

/** @type {(id: string) => string} */
export const pathOf = (id) => `checks/${encodeURIComponent(id)}`;

/**
 * Starts one check, however often the request must be sent, and resolves to its id.
 * @type {(source: Blob | {codes: string[]} | {again: string}, query: object) => Promise<string>}
 */
export async function startCheck(source, query) {
  const { data } = state.screen;
  const options = { headers: { "Idempotency-Key": randomID() } };
  const request = source.again
    ? () => post(`${pathOf(source.again)}/again`, query, {}, options)
    : () => post("checks", source, { name: source.name, ...query }, options);
  data.isSending = true;
  return (await patiently(request).finally(() => (data.isSending = false))).id;
}

/**
 * Resolves to a check once it is done, or else ready. Until then, checkProgress shows it.
 * @type {(id: string, data: object, isReady?: (check: object) => boolean) => Promise<object>}
 */
export async function awaitCheck(id, data, isReady = () => false) {
  for (let wait = "0s"; ; wait = "1s") {
    const check = await get(pathOf(id), { wait });
    if (check.state === "done" || isReady(check)) {
      data.progress = null;
      return check;
    }
    const judged = check.judged;
    const since = data.progress?.judged === judged ? data.progress.since : Date.now();
    data.progress = { judged, lines: check.lines, since };
  }
}

/** @type {(data: object) => Child} */
export function checkProgress({ isSending, progress: now }) {
  if (isSending) return h("label.card", { role: "status" }, say("check.sending"), h("progress"));
  if (!now) return null;
  const isSlow = Date.now() - now.since > slowAfter && !state.trouble;
  return card(
    null,
    { role: "status" },
    progress(say("check.progress", now.judged, now.lines), now.judged, now.lines),
    isSlow && notice("warn", say("check.slow", dateTime(now.since))),
  );
}

/** @type {(limit: number) => Promise<object[]>} */
export const readRecent = async (limit) => (await get("checks", { account: state.account, limit })).items;

/** @type {(check: object) => string} */
export const checkName = (check) => check.name || check.ref || say("check.list");

/** The list of recent checks, with links into a view. @type {(view: string, checks?: object[]) => Child} */
export const recentChecks = (view, checks) =>
  checks?.length > 0 &&
  card(
    say("check.recent"),
    { id: "recent" },
    table([say("file"), say("verdict"), say("codes"), say("goods.scanned"), say("checked_at")], checks, (check) => [
      h("a", { href: link(view, check.id) }, named(checkName(check))),
      badge(check.verdict, sayTo(check.outgoing, `verdict.${check.verdict}`)) || say("check.running"),
      number(check.lines),
      check.matched && say("of", check.matched.scanned, check.matched.listed),
      dateTime(check.created_at),
    ]),
  );

/** @type {() => Promise<File>} */
export const sampleFile = async () => new File([await (await fetch("sample.xml")).blob()], "sample.xml");
