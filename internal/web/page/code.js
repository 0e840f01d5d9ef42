// One code: its verdict, its state, its story and its contents.

import { go, link, refresh } from "./address.js";
import { get } from "./api.js";
import { awaitCheck, checkProgress, pathOf, startCheck } from "./checks.js";
import { card, codeLink, definitionList, field, loading, named, notice, quiet } from "./parts.js";
import { h } from "./render.js";
import { scanProps, scannedText } from "./scanner.js";
import { state } from "./state.js";
import { fieldText, storyCard } from "./story.js";
import { withoutTail } from "./tails.js";
import { capitalized, dateTime, hasWords, messageText, number, reasonsText, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

const maxChildren = 1000;

/** The last scan with its tail, which the address lacks. The server gets it, since it can read more forms than the page. */
let lastScan = "";

/** @param {string} text */
function lookUp(text) {
  lastScan =
    scannedText(text)
      .split(/[\x1d\n]/)
      .find((part) => part.trim().length > 3) ?? "";
  go(link("code", withoutTail(lastScan)));
}

/** @param {object} data */
async function askRegistry(data) {
  const id = await startCheck({ codes: [data.cis] }, { account: state.account });
  await awaitCheck(id, data);
  const [item] = (await get(`${pathOf(id)}/items`)).items;
  data.unanswered = item.reasons.includes("not_checked") && item;
  if (!data.unanswered) refresh();
}

/** @type {(data: object) => Child} */
function unknownCard(data) {
  const { unanswered } = data;
  return h(
    "div.card.conclusion.unknown",
    {},
    h(
      "div.grow",
      {},
      unanswered && h("h2", {}, say("reason.not_checked")),
      h("p", {}, unanswered ? capitalized(messageText(unanswered.message, unanswered.detail)) : say("code.unknown")),
    ),
    h("button", { id: "ask", onclick: () => askRegistry(data) }, say(unanswered ? "run.retry" : "code.ask")),
  );
}

/** @type {(discrepancies: object[]) => string[]} */
const reasonsOf = (discrepancies) => discrepancies.map(({ reason }) => reason);

/** A code that has an alarm is not in order, whatever its state is. @type {(code: object, open: object[]) => {verdict: string, reasons: string[]}} */
function judgmentOf(code, open) {
  const alarms = reasonsOf(open.filter(({ alarm }) => alarm));
  return code.verdict === "ok" && alarms.length > 0 ? { verdict: "warn", reasons: alarms } : code;
}

/** Unlike a check, it uses the stored answers. @type {(code: object) => Child} */
function verdictCard(code) {
  const open = (code.discrepancies ?? []).filter(({ accepted }) => !accepted);
  const { verdict, reasons } = judgmentOf(code, open);
  const title = say(verdict === "bad" ? "code.unfit" : `verdict.${verdict}`); // The goods may be ours, so it does not say "refuse".
  const query = { account: state.account, max_age: "0s", open_boxes: true };
  const checkNow = async () => go(link("check", await startCheck({ codes: [code.cis] }, query)));
  return h(
    `div.card.conclusion.${verdict}`,
    {},
    h(
      "div.grow",
      {},
      h("h2", {}, [title, reasonsText(reasons)].filter(Boolean).join(": ")),
      code.doubt && h("p", {}, capitalized(messageText(code.message, code.doubt))),
      open.length > 0 && h("p", {}, `${say("code.discrepancies")}: ${reasonsText(reasonsOf(open))}`),
      quiet(say("code.as_of", dateTime(code.versions.at(-1).updated_at))),
    ),
    h("button", { id: "check-now", onclick: checkNow }, say("code.check")),
  );
}

/** @type {(code: object) => Child} */
function stateCard(code) {
  const latest = code.versions.at(-1);
  // A key is a field of the state if it has a field's words. The contents have a card of their own.
  const fields = Object.keys(code).filter((key) => hasWords(`field.${key}`) && key !== "child");
  const valueOf = (name) => (name === "parent" && code.parent ? codeLink(code.parent) : fieldText(code, name));
  const product = latest.info?.productName;
  return card(
    null,
    {},
    h("h2.code", {}, code.cis),
    typeof product === "string" && h("p", {}, named(product)),
    code.cause && notice("warn", say("code.failing", messageText({ code: `cause.${code.cause}` }, code.cause))),
    definitionList([
      ...fields.map((name) => [say(`field.${name}`), valueOf(name)]),
      [say("place"), code.place && say("place.since", code.place, dateTime(code.place_since))],
      [say("place.box"), code.place_box && codeLink(code.place_box)],
      [say("account.label"), code.account],
      [say("checked_at"), dateTime(latest.updated_at)],
    ]),
  );
}

/** @type {(code: object) => Child} */
function contentsCard({ child = [] }) {
  const links = child.slice(0, maxChildren).map((cis) => h("li", {}, codeLink(cis)));
  const cut = child.length > maxChildren && quiet(say("list.shown", maxChildren, child.length));
  return (
    child.length > 0 && card(`${say("field.child")}: ${number(child.length)}`, {}, h("ul.contents", {}, links), cut)
  );
}

/** @type {(screen: typeof state.screen) => Child} */
function result({ argument, data }) {
  const { code } = data;
  if (!argument) return quiet(say("code.empty"));
  if (!code) return !state.error && loading();
  const head = code.versions.length > 0 ? [verdictCard(code), stateCard(code)] : unknownCard(data);
  return [checkProgress(data) || head, storyCard(code), contentsCard(code)];
}

/** @type {import("./main.js").Screen} */
export const codeScreen = {
  async open({ argument, data }) {
    const field = document.getElementById("cis");
    if (argument || document.activeElement !== field) field.value = argument;
    if (!argument) return;
    field.select(); // The next scan replaces it.
    data.cis = withoutTail(lastScan) === argument ? lastScan : argument;
    data.code = await get("codes", { cis: data.cis }).catch((problem) => {
      if (problem.status === 404) return { versions: [], story: [] };
      throw problem;
    });
    if (data.code.cis) history.replaceState(history.state, "", link("code", data.code.cis));
  },

  view(screen) {
    function onpaste(event) {
      event.preventDefault();
      lookUp(event.clipboardData.getData("text"));
    }
    return [
      h("h1", {}, say("code.heading")),
      h(
        "form.card.row",
        { onsubmit: (event) => lookUp(event.target.elements.cis.value) },
        field(say("code.label"), { id: "cis", required: true, ...scanProps, onpaste }),
        h("button.primary", {}, say("code.go")),
      ),
      h("div", { id: "code-result", "aria-live": "polite" }, result(screen)),
    ];
  },
};
