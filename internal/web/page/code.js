// One code: its state, its history, its box and its contents.

import { account } from "./account.js";
import { get, post } from "./api.js";
import { $, acceptScanner, action, codeLink, definitionList, fill, h, loading, scannedText } from "./dom.js";
import { translateError, dateTime, hasWords, number, say, statusName } from "./words.js";

const maxChildren = 1000;
const result = $("code-result");

/** @type {(state: object, field: string) => string} */
function fieldText(state, field) {
  const value = state[field];
  if (field === "status") return statusName(value);
  if (field === "child") return number(value.length);
  if (field === "expiration_date" || field === "expirations") return [value || []].flat().map((date) => (Date.parse(date) ? dateTime(date) : date)).join("; ");
  if (field === "partial_sale_info" && value) return say("field.value.sale", ...[value.sold_unit_count, value.inner_unit_count, value.rest].map((n) => n ?? "?"));
  if (field === "is_tracking") return value === null ? "" : say(`field.value.${value}`);
  return value === true ? "✓" : [value || []].flat().join(", ");
}

/** @type {(cis: string, signal?: AbortSignal) => Promise<void>} */
export async function showCode(cis, signal) {
  $("cis").focus();
  if (!cis) return void fill(result, h("p.quiet", {}, say("code.empty")));
  $("cis").value = cis;
  $("cis").select(); // The next scan replaces it.
  fill(result, loading());
  const code = await get("codes", { cis }).catch((error) => {
    if (error.status === 404) return { versions: [] };
    fill(result);
    throw error;
  });
  if (signal?.aborted) return;
  if (code.cis) history.replaceState(null, "", `#code/${encodeURIComponent(code.cis)}`);
  fill(result, ...(code.versions.length ? codeCards(code) : [unknownCodeCard(cis)]));
}

/** @param {string} cis */
function unknownCodeCard(cis) {
  const ask = action(async () => {
    fill(result, loading());
    try {
      const check = await post("checks", { codes: [cis] }, { wait: "60s", account: account() });
      if (check.counts.unknown) throw new Error(`${say("reason.not_checked")}: ${translateError((await get(`checks/${check.id}/items`)).items[0].detail)}`);
    } finally {
      await showCode(cis);
    }
  });
  return h("div.card", {}, h("p", {}, say("code.unknown")), h("button", { id: "ask", onclick: ask }, say("code.ask")));
}

/** @param {object} code */
function codeCards(code) {
  const latest = code.versions.at(-1);
  // A key is a field of the state if it has a field's words. The contents have a card of their own.
  const fields = Object.keys(code).filter((key) => hasWords(`field.${key}`) && key !== "child");
  const product = latest.info?.productName;
  return [
    h("div.card", {},
      h("h2.code", {}, code.cis),
      typeof product === "string" && h("p", {}, product),
      code.forgotten && h("p.notice.warn", {}, say("code.forgotten")),
      code.cause && h("p.notice.warn", {}, say("code.failing", code.cause)),
      definitionList([
        ...fields.map((field) => [say(`field.${field}`), field === "parent" && code.parent ? codeLink(code.parent) : fieldText(code, field)]),
        [say("place"), code.place && say("place.since", code.place, dateTime(code.place_since))],
        [say("place.box"), code.place_box && codeLink(code.place_box)],
        [say("account.label"), code.account],
        [say("checked_at"), dateTime(latest.updated_at)],
      ])),
    h("div.card", {},
      h("h2", {}, say("code.history")),
      h("ol.timeline", { reversed: true }, ...code.versions.map((version, i) => historyEntry(version, code.versions[i - 1])).reverse())),
    code.child.length > 0 &&
      h("div.card", {},
        h("h2", {}, `${say("field.child")}: ${number(code.child.length)}`),
        h("ul.contents", {}, ...code.child.slice(0, maxChildren).map((child) => h("li", {}, codeLink(child))), code.child.length > maxChildren && h("li", {}, "…"))),
  ];
}

/** @type {(version: object, before?: object) => HTMLElement} */
function historyEntry(version, before) {
  const shown = (state, field) => fieldText(state, field) || say(field === "is_tracking" ? "field.value.absent" : "none");
  const change = (field) => `${say(`field.${field}`)}: ${shown(before, field)} → ${shown(version, field)}`;
  return h("li", {},
    h("strong", {}, statusName(version.status)),
    h("small", {}, say("code.between", dateTime(version.first_seen_at), dateTime(version.updated_at))),
    ...(before ? (version.changed ?? []).map(change) : [say(version.lifecycle_num > 1 ? "code.purged" : "code.first")]).map((text) => h("div", {}, text)));
}

acceptScanner($("cis"));
// What follows a GS is the crypto tail, which has no place in an address.
$("code-form").onsubmit = action(() => showCode(scannedText($("cis")).split("\x1d").find((part) => part.trim().length > 3) ?? ""));
