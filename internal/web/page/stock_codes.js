// The discrepancies of some reasons, code by code. They can be accepted, and reopened.

import { refresh, setFilter } from "./address.js";
import { download, get, post } from "./api.js";
import { confirmed } from "./dialogs.js";
import { openList, pagedTable, pagesOf, shownItems } from "./lists.js";
import { bound, card, checkbox, codeLink, codeText, field, named, quiet, small } from "./parts.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { actorName, dateTime, lang, placeName, reasonsText, say, today } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {import("./stock.js").Filter} Filter */

/** Accepting so many codes at once takes a second look. */
const many = 10;

/** @type {(filter: Filter) => Promise<object>} */
export async function readCodes(filter) {
  const first = await get("discrepancies", filter);
  return { summary: first.summary, codes: await openList(pagesOf("discrepancies", filter), first) };
}

/** @type {(filter: Filter) => Child} */
export const reportButton = (filter) =>
  h(
    "button.primary",
    { id: "stock-report", type: "button", onclick: () => download("discrepancies/report", { ...filter, lang }) },
    say(filter.place || filter.reason ? "filter.download" : "check.xlsx"),
  );

/** @type {(item: object) => string} */
const keyOf = ({ reason, cis }) => `${reason} ${cis}`;

/** @type {(item: object, isTicked: boolean) => void} */
const tick = (item, isTicked) => void state.ticks[isTicked ? "add" : "delete"](keyOf(item));

/** @type {(data: object, chosen: object[]) => Promise<void>} */
async function accept(data, chosen) {
  if (chosen.length === 0) throw new Error(say("stock.choose"));
  if (chosen.length >= many && !(await confirmed(say("stock.accept_question", chosen.length), say("stock.accept"))))
    return;
  const until = data.until ? new Date(`${data.until}T23:59:59`).toISOString() : undefined;
  for (const reason of new Set(chosen.map((item) => item.reason))) {
    const items = chosen.filter((item) => item.reason === reason);
    const body = { codes: items.map((item) => item.cis), reason, note: data.note, until };
    await post("discrepancies/accept", body, { account: data.stock.filter.account });
    for (const item of items) tick(item, false);
  }
  Object.assign(data, { note: "", until: "" });
  refresh();
}

/** @type {(item: object, filter: Filter) => Child} */
function acceptance({ cis, reason, note, accepted_by, accepted_at, accepted_until }, { account }) {
  async function reopen() {
    await post("discrepancies/reopen", { codes: [cis], reason }, { account });
    refresh();
  }
  return h(
    "div",
    {},
    named(note),
    small(named(`${actorName(accepted_by)}, ${dateTime(accepted_at)}`)),
    accepted_until && small(say("stock.accepted_until", dateTime(accepted_until))),
    h("button.slim.reopen", { onclick: reopen }, say("stock.reopen")),
  );
}

/** @type {(item: object, filter: Filter) => Child[]} */
function codeCells(item, filter) {
  const onchange = (event) => tick(item, event.target.checked);
  const box = h("input", { type: "checkbox", checked: state.ticks.has(keyOf(item)), "aria-label": item.cis, onchange });
  return [
    h(
      "div",
      {},
      h("div.option", {}, !item.accepted_at && box, codeLink(item.cis)),
      small(named(item.product)),
      item.box && small(`${say("place.box")} `, codeText(item.box)),
    ),
    named(placeName(item)),
    h(
      "div",
      {},
      dateTime(item.since),
      item.reason !== filter.reason && small(say(`reason.${item.reason}`)),
      item.was?.length > 0 && small(`${say("stock.was")}: ${reasonsText(item.was)}`),
      ["expiring", "expired"].includes(item.reason) &&
        item.expires_at &&
        small(`${say("field.expiration_date")}: ${dateTime(item.expires_at)}`),
    ),
    item.accepted_at && acceptance(item, filter),
  ];
}

/** Only the ticks on the rows that are shown count. @type {(data: object) => Child} */
export function codesCard(data) {
  const { filter, summary, codes } = data.stock;
  const reasons = filter.reason.split(",");
  const open = shownItems(codes).filter((item) => !item.accepted_at);
  const chosen = open.filter((item) => state.ticks.has(keyOf(item)));
  const areAllChosen = chosen.length === open.length;
  const total = summary.open + summary.notices + (filter.accepted ? summary.accepted : 0);
  const titles = [say("code"), say("place"), say("stock.since"), say("stock.accepted")];
  const tickAll = () => open.forEach((item) => tick(item, !areAllChosen));
  return card(
    [filter.place && `${placeName(filter)} · `, reasonsText(reasons)],
    { id: "stock-codes" },
    reasons.length === 1 && h("p", {}, say(`stock.advice.${filter.reason}`)),
    h(
      "p.row",
      {},
      reportButton(filter),
      open.length > 0 &&
        h(
          "button",
          { id: "choose-all", onclick: tickAll },
          say(areAllChosen ? "stock.choose_none" : "stock.choose_all"),
        ),
      checkbox(say("stock.show_accepted"), "show-accepted", Boolean(state.screen.params.accepted), (accepted) =>
        setFilter({ accepted }),
      ),
    ),
    open.length > 0 &&
      h(
        "form.row.fields",
        { onsubmit: () => accept(data, chosen) },
        field(say("stock.note"), { id: "accept-note", required: true, maxlength: 500, ...bound(data, "note") }),
        field(
          say("stock.until"),
          { id: "accept-until", type: "date", min: today(), ...bound(data, "until") },
          "narrow",
        ),
        h("button", { id: "accept" }, say("stock.accept"), chosen.length > 0 && ` (${chosen.length})`),
      ),
    codes.items.length > 0
      ? pagedTable(titles, codes, (item) => codeCells(item, filter), { total, keyOf })
      : quiet(say("stock.none")),
  );
}
