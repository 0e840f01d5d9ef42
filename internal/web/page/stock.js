// The stock: its discrepancies by place and reason, down to the codes.

import { account } from "./account.js";
import { link, refresh, setParams } from "./address.js";
import { download, get, items, post } from "./api.js";
import { $, action, codeLink, definitionList, fill, h, loading, pagedTable } from "./dom.js";
import { dateTime, lang, number, say } from "./words.js";

const result = $("stock-result");

/** Suggests the places in the fields that take one. If that fails, the fields still work. */
export const offerPlaces = () =>
  get("stock", { account: account() }).then(
    ({ items }) => fill($("places"), ...items.map(({ place, account }) => h("option", { value: place }, account))),
    () => {},
  );

/** Names a place with its company, if there are several. @type {(of: {place?: string, account?: string}) => string} */
export const placeName = ({ place, account }) => (place || say("place.none")) + (account ? ` (${account})` : "");

/** @type {(address: import("./address.js").Address, signal: AbortSignal) => Promise<void>} */
export async function showStock({ params }, signal) {
  if (!result.firstChild) fill(result, loading());
  offerPlaces();
  const { place, reason, accepted } = params;
  const filter = { account: params.account ?? account(), place, reason, accepted };
  try {
    const page = await get("discrepancies", filter, signal);
    const cards = params.reason
      ? [await codesCard(page, filter, params)]
      : [summaryCard(page.summary, filter), await groupsCard(page.summary), await placesCard(page.summary)];
    signal.throwIfAborted();
    fill(result, (params.reason || params.place) && h("p", {}, h("a", { href: "#stock" }, say("stock.all"))), ...cards);
  } catch (error) {
    if (!signal.aborted) fill(result);
    throw error;
  }
}

/** @type {(filter: object) => HTMLElement} */
const reportButton = (filter) =>
  h(
    "button.primary",
    { id: "stock-report", onclick: action(() => download("discrepancies/report", { ...filter, lang })) },
    say("check.xlsx"),
  );

/** @type {(summary: object, filter: object) => HTMLElement} */
function summaryCard({ open, accepted, sold_since_load, places, oldest_answer, outage }, filter) {
  if (places.length === 0 && open === 0) return h("div.card.conclusion.unknown", {}, h("h2", {}, say("stock.empty")));
  const [oldestList] = places
    .map((place) => place.loaded_at)
    .filter(Boolean)
    .toSorted((a, b) => new Date(a) - new Date(b));
  return h(
    `div.card.conclusion.${open ? "bad" : outage ? "unknown" : "ok"}`,
    {},
    h(
      "div.grow",
      {},
      h(
        "h2",
        {},
        filter.place && `${placeName(filter)}. `,
        open ? `${say("stock.open")}: ${number(open)}` : say("stock.none"),
      ),
      outage && h("p", {}, say("stock.outage")),
      definitionList([
        [say("stock.accepted"), accepted > 0 && number(accepted)],
        [say("reason.sold_since_load"), sold_since_load > 0 && number(sold_since_load)],
        [say("stock.oldest_list"), oldestList && dateTime(oldestList)],
        [say("stock.oldest_answer"), oldest_answer && dateTime(oldest_answer)],
      ]),
    ),
    reportButton(filter),
  );
}

/** @type {(summary: object) => Promise<?HTMLElement>} */
const groupsCard = async ({ groups }) =>
  groups.length > 0 &&
  h(
    "div.card",
    { id: "stock-groups" },
    h("h2", {}, say("stock.groups")),
    await pagedTable(
      [say("place"), say("reasons"), say("codes"), say("stock.accepted"), say("stock.oldest")],
      groups.values(),
      ({ place, account, reason, open, accepted, oldest }) => [
        placeName({ place, account }),
        h(
          "div",
          {},
          h(
            "a",
            { href: link("stock", "", { place, account, reason, accepted: open === 0 }) },
            say(`reason.${reason}`),
          ),
          h("small", {}, say(`stock.advice.${reason}`)),
        ),
        number(open),
        accepted > 0 && number(accepted),
        oldest && dateTime(oldest),
      ],
    ),
  );

/** @type {(summary: object) => Promise<?HTMLElement>} */
const placesCard = async ({ places }) =>
  places.length > 0 &&
  h(
    "div.card",
    { id: "stock-places" },
    h("h2", {}, say("stock.places")),
    await pagedTable(
      [say("place"), say("codes"), say("stock.loaded_at")],
      places.values(),
      ({ place, account, listed, loaded_at }) => [
        h("a", { href: link("stock", "", { place, account }) }, placeName({ place, account })),
        number(listed),
        loaded_at && dateTime(loaded_at),
      ],
    ),
  );

/**
 * The codes of one reason in one place, or in no place.
 * @type {(firstPage: object, filter: object, params: object) => Promise<HTMLElement>}
 */
async function codesCard(firstPage, filter, { place = "", reason, accepted, shown }) {
  async function* inPlace() {
    for await (const item of items("discrepancies", filter, firstPage)) {
      if (!place && item.place) return; // Those in no place come first.
      yield item;
    }
  }
  const codes = await pagedTable(
    [say("code"), say("product"), say("stock.since"), say("stock.accepted")],
    inPlace(),
    codeRow,
    {
      shown,
      onMore: (shown) => setParams({ shown }),
    },
  );
  const boxes = () => [...codes.querySelectorAll("input")];
  const note = h("input", { id: "accept-note", required: true, maxLength: 500, autocomplete: "off" });
  const accept = action(async () => {
    const chosen = boxes()
      .filter((box) => box.checked)
      .map((box) => box.value);
    if (chosen.length === 0) throw new Error(say("stock.choose"));
    await post("discrepancies/accept", { codes: chosen, note: note.value, reason }, { account: filter.account });
    refresh();
  });
  const showAccepted = (event) => {
    setParams({ accepted: event.target.checked });
    refresh();
  };
  return h(
    "div.card",
    { id: "stock-codes" },
    h("h2", {}, `${placeName(filter)} · ${say(`reason.${reason}`)}`),
    h("p", {}, say(`stock.advice.${reason}`)),
    h(
      "p.row",
      {},
      reportButton(filter),
      h(
        "button",
        { id: "choose-all", onclick: () => boxes().forEach((box) => (box.checked = true)) },
        say("stock.choose_all"),
      ),
      h(
        "label.option",
        {},
        h("input", { id: "show-accepted", type: "checkbox", checked: Boolean(accepted), onchange: showAccepted }),
        h("span", {}, say("stock.show_accepted")),
      ),
    ),
    h(
      "form.row.filters",
      { onsubmit: accept },
      h("label.grow", {}, h("span", {}, say("stock.note")), note),
      h("button", { id: "accept" }, say("stock.accept")),
    ),
    codes.querySelector("td") ? codes : h("p.quiet", {}, say("stock.none")),
  );
}

/** @type {(item: object) => import("./dom.js").Child[]} */
const codeRow = (item) => [
  h(
    "div",
    {},
    h("label.option", {}, !item.accepted_at && h("input", { type: "checkbox", value: item.cis }), codeLink(item.cis)),
    item.box && h("small", {}, `${say("place.box")} ${item.box}`),
  ),
  item.product,
  dateTime(item.since),
  item.accepted_at &&
    h(
      "div",
      {},
      item.note,
      h("small", {}, `${item.accepted_by.replace(/ over HTTP$/, "")}, ${dateTime(item.accepted_at)}`),
    ),
];
