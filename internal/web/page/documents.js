// The journal of documents, and its sums by supplier.

import { link, setFilter } from "./address.js";
import { get } from "./api.js";
import { longTable, openList, pagedTable, pagesOf } from "./lists.js";
import {
  badge,
  bound,
  card,
  choice,
  field,
  fold,
  isNarrow,
  loading,
  named,
  quiet,
  small,
  worstFirst,
} from "./parts.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { dateTime, dayText, number, say, sayTo } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

const typedFilters = ["number", "party", "from", "to"];

/** A document of the journal. A list has no date, and may have no number. @type {(document: object) => Child} */
export function documentLink({ id, number, date }) {
  const name = !number ? say("check.list") : date ? say("goods.named", number, dayText(date)) : number;
  return h("a", { href: link("check", id.split("-")[0]) }, named(name));
}

/** @type {(counts: object) => number} */
const allCodes = (counts) => worstFirst.reduce((sum, verdict) => sum + counts[verdict], 0);

/** The three most frequent. @type {(reasons: Record<string, number>) => Child} */
const mainReasons = (reasons) =>
  Object.entries(reasons)
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, 3)
    .map(([reason, codes]) => small(`${say(`reason.${reason}`)}: ${number(codes)}`));

/** @type {(party: string) => Child} */
const partyLink = (party) =>
  /^\d+$/.test(party) ? h("a", { href: link("documents", "", { party }) }, party) : named(party);

/** @type {(document: object) => Child[]} */
function documentCells(document) {
  const { direction, seller, buyer, verdict, place, account, moved_at } = document;
  const parties = ({ in: [seller], out: [buyer] }[direction] ?? [seller, buyer]).filter(Boolean);
  return [
    h("div", {}, documentLink(document), small(direction && say(`direction.${direction}`), account && ` · ${account}`)),
    parties.length > 0 &&
      h(
        "div",
        {},
        parties.map((party, i) => [i > 0 && " → ", partyLink(party)]),
      ),
    h(
      "div",
      {},
      badge(verdict, sayTo(direction === "out", `verdict.${verdict}`)),
      document[verdict] > 0 && ` ${say("of", document[verdict], allCodes(document))}`,
      mainReasons(document.reasons),
    ),
    moved_at ? h("div", {}, named(place), small(dateTime(moved_at))) : h("span.quiet", {}, say("documents.not_moved")),
    dateTime(document.checked_at),
  ];
}

/** @type {(supplier: object) => Child[]} */
const supplierCells = (supplier) => [
  partyLink(supplier.seller) || say("documents.no_seller"),
  say("of", supplier.bad_documents, supplier.documents),
  say("of", supplier.bad, allCodes(supplier)),
  Object.keys(supplier.reasons).length > 0 && h("div", {}, mainReasons(supplier.reasons)),
];

/** @type {(data: object, params: Record<string, string>) => Child} */
function filters({ typed }, params) {
  const apply = (more) =>
    setFilter({ ...Object.fromEntries(typedFilters.map((name) => [name, typed[name]?.trim()])), ...more });
  const select = (name, title, values) => {
    const choices = [["", say("all")], ...values.map((value) => [value, say(`${name}.${value}`)])];
    return choice(title, `filter-${name}`, params[name] ?? "", choices, (value) => apply({ [name]: value }));
  };
  const input = (name, title, props = {}) =>
    field(title, { id: `filter-${name}`, ...bound(typed, name), ...props }, "narrow");
  const isSet = [...typedFilters, "direction", "verdict"].some((name) => params[name]);
  const form = () =>
    h(
      "form.row.filters",
      { onsubmit: () => apply({}) },
      select("direction", say("documents.direction"), ["in", "out", "transfer"]),
      select("verdict", say("verdict"), worstFirst),
      input("number", say("documents.number")),
      input("party", say("documents.party"), { inputmode: "numeric", pattern: "\\s*\\d*\\s*" }),
      input("from", say("documents.from"), { type: "date" }),
      input("to", say("documents.to"), { type: "date" }),
      h("button", {}, say("filter.go")),
      isSet && h("a", { href: "#documents" }, say("filter.clear")),
    );
  return h(
    "div.card",
    {},
    isNarrow() ? fold("document filters", h("h2", {}, say("filter.title")), form, isSet) : form(),
  );
}

/** @type {import("./main.js").Screen} */
export const documentsScreen = {
  async open({ params, data }) {
    const { direction, verdict, number, party, from, to } = params;
    const query = { account: state.account, direction, verdict, number, party, from, to };
    data.typed = { number, party, from, to };
    const first = await get("documents", query);
    Object.assign(data, { journal: await openList(pagesOf("documents", query), first), suppliers: first.suppliers });
  },

  view({ params, data }) {
    const { journal, suppliers } = data;
    const supplierTitles = [
      say("goods.seller"),
      say("documents.bad_documents"),
      say("documents.bad_codes"),
      say("reasons"),
    ];
    const titles = [
      say("goods.document"),
      say("documents.party"),
      say("documents.result"),
      say("documents.moved"),
      say("checked_at"),
    ];
    return [
      h("h1", {}, say("documents.heading")),
      data.typed && filters(data, params),
      !journal && !state.error && loading(),
      suppliers?.length > 0 &&
        card(
          say("documents.suppliers"),
          { id: "suppliers" },
          longTable("suppliers", supplierTitles, suppliers, supplierCells, isNarrow() ? 2 : 5),
          small(say("documents.suppliers_hint")),
        ),
      journal &&
        card(
          say("documents.journal"),
          { id: "journal" },
          journal.items.length > 0 ? pagedTable(titles, journal, documentCells) : quiet(say("documents.none")),
        ),
    ];
  },
};
