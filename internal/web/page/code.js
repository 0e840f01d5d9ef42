// One code: its state, its history, its box and its contents.

import { account } from "./account.js";
import { go, link, refresh } from "./address.js";
import { get, post } from "./api.js";
import { awaitCheck } from "./checks.js";
import { $, action, codeLink, definitionList, fill, h, loading } from "./dom.js";
import { scannedText, withoutTail } from "./scanner.js";
import { capitalized, dateTime, hasWords, messageText, number, reasonsText, say, valueName } from "./words.js";

const maxChildren = 1000;
const result = $("code-result");

/** @type {(state: object, field: string) => string} */
function fieldText(state, field) {
  const value = state[field];
  if (field === "child") return number(value.length);
  if (field === "expiration_date" || field === "expirations")
    return [value || []]
      .flat()
      .map((date) => (Date.parse(date) ? dateTime(date) : date))
      .join("; ");
  if (field === "partial_sale_info" && value)
    return say("field.value.sale", ...[value.sold_unit_count, value.inner_unit_count, value.rest].map((n) => n ?? "?"));
  if (field === "is_tracking") return value === null ? "" : say(`field.value.${value}`);
  return value === true
    ? say("field.value.true")
    : [value || []]
        .flat()
        .map((one) => valueName(field, one))
        .join(", ");
}

/**
 * The last scan with its tail, which the address lacks. It is sent to the server, which can read more forms than the
 * page.
 */
let lastScan = "";

/** @type {(address: import("./address.js").Address, signal: AbortSignal) => Promise<void>} */
export async function showCode({ argument }, signal) {
  if (!argument) return void fill(result, h("p.quiet", {}, say("code.empty")));
  const cis = withoutTail(lastScan) === argument ? lastScan : argument;
  $("cis").value = argument;
  $("cis").select(); // The next scan replaces it.
  fill(result, loading());
  const code = await get("codes", { cis }, signal).catch((error) => {
    if (error.status === 404) return { versions: [] };
    if (!signal.aborted) fill(result);
    throw error;
  });
  if (code.cis) history.replaceState(history.state, "", link("code", code.cis));
  if (code.versions.length) fill(result, verdictCard(code), ...codeCards(code));
  else
    fill(
      result,
      h(
        "div.card",
        {},
        h("p", {}, say("code.unknown")),
        h("button", { id: "ask", onclick: action(() => askRegistry(cis, signal)) }, say("code.ask")),
      ),
    );
}

/** @type {(cis: string, signal: AbortSignal) => Promise<void>} */
async function askRegistry(cis, signal) {
  const { id } = await post("checks", { codes: [cis] }, { account: account() });
  await awaitCheck(id, result, signal);
  const [item] = (await get(`checks/${id}/items`, {}, signal)).items;
  if (!item.reasons.includes("not_checked")) return refresh();
  fill(
    result,
    h(
      "div.card.conclusion.unknown",
      {},
      h(
        "div.grow",
        {},
        h("h2", {}, say("reason.not_checked")),
        h("p", {}, capitalized(messageText(item.message, item.detail))),
      ),
      h("button", { id: "ask", onclick: action(() => askRegistry(cis, signal)) }, say("run.retry")),
    ),
  );
}

/**
 * Shows a code's verdict. Unlike a check, it uses the stored answers.
 * @param {object} code
 */
function verdictCard(code) {
  const discrepancies = (code.discrepancies ?? []).filter(({ accepted }) => !accepted).map(({ reason }) => reason);
  const hasAlarm = discrepancies.length > 0;
  const checkNow = action(async () =>
    go(
      link(
        "check",
        (await post("checks", { codes: [code.cis] }, { account: account(), max_age: "0s", open_boxes: true })).id,
      ),
    ),
  );
  return h(
    `div.card.conclusion.${code.verdict === "ok" && hasAlarm ? "warn" : code.verdict}`,
    {},
    h(
      "div.grow",
      {},
      h("h2", {}, [say(`verdict.${code.verdict}`), reasonsText(code.reasons)].filter(Boolean).join(": ")),
      code.doubt && h("p", {}, capitalized(messageText(code.message, code.doubt))),
      hasAlarm && h("p", {}, `${say("code.discrepancies")}: ${reasonsText(discrepancies)}`),
      h("p.quiet", {}, say("code.as_of", dateTime(code.versions.at(-1).updated_at))),
    ),
    h("button", { id: "check-now", onclick: checkNow }, say("code.check")),
  );
}

/** @param {object} code */
function codeCards(code) {
  const latest = code.versions.at(-1);
  // A key is a field of the state if it has a field's words. The contents have a card of their own.
  const fields = Object.keys(code).filter((key) => hasWords(`field.${key}`) && key !== "child");
  const product = latest.info?.productName;
  return [
    h(
      "div.card",
      {},
      h("h2.code", {}, code.cis),
      typeof product === "string" && h("p", {}, product),
      code.cause &&
        h("p.notice.warn", {}, say("code.failing", messageText({ code: `cause.${code.cause}` }, code.cause))),
      definitionList([
        ...fields.map((field) => [
          say(`field.${field}`),
          field === "parent" && code.parent ? codeLink(code.parent) : fieldText(code, field),
        ]),
        [say("place"), code.place && say("place.since", code.place, dateTime(code.place_since))],
        [say("place.box"), code.place_box && codeLink(code.place_box)],
        [say("account.label"), code.account],
        [say("checked_at"), dateTime(latest.updated_at)],
      ]),
    ),
    h(
      "div.card",
      {},
      h("h2", {}, say("code.history")),
      h(
        "ol.timeline",
        { reversed: true },
        ...code.versions.map((version, i) => historyEntry(version, code.versions[i - 1])).reverse(),
      ),
    ),
    code.child.length > 0 &&
      h(
        "div.card",
        {},
        h("h2", {}, `${say("field.child")}: ${number(code.child.length)}`),
        h(
          "ul.contents",
          {},
          ...code.child.slice(0, maxChildren).map((child) => h("li", {}, codeLink(child))),
          code.child.length > maxChildren && h("li", {}, "…"),
        ),
      ),
  ];
}

/** @type {(version: object, before?: object) => HTMLElement} */
function historyEntry(version, before) {
  const shown = (state, field) =>
    fieldText(state, field) || say(field === "is_tracking" ? "field.value.absent" : "none");
  const change = (field) => `${say(`field.${field}`)}: ${shown(before, field)} → ${shown(version, field)}`;
  return h(
    "li",
    {},
    h("strong", {}, valueName("status", version.status)),
    h("small", {}, say("code.between", dateTime(version.first_seen_at), dateTime(version.updated_at))),
    ...(before
      ? (version.changed ?? []).map(change)
      : [say(version.lifecycle_num > 1 ? "code.purged" : "code.first")]
    ).map((text) => h("div", {}, text)),
  );
}

$("code-form").onsubmit = action(async () => {
  lastScan =
    scannedText($("cis"))
      .split("\x1d")
      .find((part) => part.trim().length > 3) ?? "";
  $("cis").select();
  go(link("code", withoutTail(lastScan)));
});
