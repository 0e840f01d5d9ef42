// The stock: its alarms by reason and by place, and apart from them its notices.

import { link } from "./address.js";
import { get } from "./api.js";
import { alarmChart } from "./chart.js";
import { longTable } from "./lists.js";
import { card, definitionList, loading, named, notice, small, table } from "./parts.js";
import { readPlaces } from "./places.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { codesCard, readCodes, reportButton } from "./stock_codes.js";
import { chooseStockFile, loadCard } from "./stock_load.js";
import { stoppages } from "./stoppages.js";
import { dateTime, number, placeName, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {{account?: string, place?: string, reason?: string, accepted?: string}} Filter */

/** A place's list is old after so many milliseconds. A nightly one has then missed a night. */
const oldListAge = 48 * 3600_000;

/** @type {(filter: Filter, changes: Filter) => string} */
const stockLink = ({ place, account }, changes) => link("stock", "", { place, account: place && account, ...changes });

/** @type {(summary: object) => object[]} */
const withOldLists = ({ places, now }) =>
  places.filter(({ loaded_at }) => loaded_at && new Date(now) - new Date(loaded_at) > oldListAge);

/** All that makes the figures doubtful. @type {(shown: object) => Child[]} */
function doubts({ summary, status }) {
  const old = withOldLists(summary).toSorted((a, b) => new Date(a.loaded_at) - new Date(b.loaded_at));
  return [
    ...stoppages(status),
    summary.outage && notice("warn", say("stock.outage")),
    old.length > 0 &&
      notice("warn", named(say("stock.old_lists", old.length, placeName(old[0]), dateTime(old[0].loaded_at)))),
  ].filter(Boolean);
}

/** @type {(shown: object) => Child} */
function summaryCard(shown) {
  const { summary, by_reason, filter } = shown;
  const { open, accepted, places, oldest_answer, groups } = summary;
  if (places.length + groups.length === 0) return h("div.card.conclusion.unknown", {}, h("h2", {}, say("stock.empty")));
  const unfit = by_reason.find(({ reason }) => reason === "sold_unfit");
  const withAccepted = [...new Set(groups.filter((group) => group.accepted > 0).map((group) => group.reason))].join();
  const warnings = doubts(shown);
  return h(
    `div.card.conclusion.${open ? "bad" : warnings.length > 0 ? "unknown" : "ok"}`,
    { id: "stock-summary" },
    h(
      "div.grow",
      {},
      h(
        "h2",
        {},
        filter.place && `${placeName(filter)}. `,
        open ? say("stock.alarm_count", open) : say("stock.no_alarms"),
      ),
      unfit &&
        h(
          "p",
          {},
          h(
            "a.badge.bad.large",
            { href: stockLink(filter, { reason: "sold_unfit" }) },
            `${say("reason.sold_unfit")}: ${number(unfit.open)}`,
          ),
        ),
      warnings,
      definitionList([
        [say("stock.notices"), summary.notices > 0 && number(summary.notices)],
        [
          say("stock.accepted"),
          accepted > 0 &&
            h(
              "a",
              { id: "stock-accepted", href: stockLink(filter, { reason: withAccepted, accepted: true }) },
              number(accepted),
            ),
        ],
        [say("stock.oldest_answer"), oldest_answer && dateTime(oldest_answer)],
      ]),
    ),
    reportButton(filter),
  );
}

/** @type {(totals: object[], filter: Filter) => Child} */
const reasonsTable = (totals, filter) =>
  table([say("reasons"), say("codes"), say("stock.oldest")], totals, ({ reason, open, oldest }) => [
    h(
      "div.why",
      {},
      h("a", { href: stockLink(filter, { reason }) }, say(`reason.${reason}`)),
      small(say(`stock.advice.${reason}`)),
    ),
    h("strong", {}, number(open)),
    dateTime(oldest),
  ]);

/** Sums the groups by place. Places with unfit sales come first, and then those with the most alarms. @type {(shown: object) => object[]} */
function sumByPlace({ summary, by_reason }) {
  const alarms = new Set(by_reason.filter(({ alarm }) => alarm).map(({ reason }) => reason));
  const sums = new Map();
  const sumOf = (place) => {
    if (!sums.has(placeName(place)))
      sums.set(placeName(place), { ...place, alarms: [], open: 0, unfit: 0, notices: 0 });
    return sums.get(placeName(place));
  };
  summary.places.forEach(sumOf);
  for (const group of summary.groups.filter(({ open }) => open > 0)) {
    const sum = sumOf(group);
    sum[alarms.has(group.reason) ? "open" : "notices"] += group.open;
    if (alarms.has(group.reason)) sum.alarms.push(group);
    if (group.reason === "sold_unfit") sum.unfit += group.open;
  }
  return [...sums.values()].sort((a, b) => b.unfit - a.unfit || b.open - a.open);
}

/** @type {(shown: object) => Child} */
function placesCard(shown) {
  const sums = sumByPlace(shown);
  const old = new Set(withOldLists(shown.summary).map(placeName));
  const ofReason = (group) =>
    small(
      h("a", { href: stockLink(group, { reason: group.reason }) }, say(`reason.${group.reason}`)),
      `: ${number(group.open)}`,
    );
  const cellsOf = (sum) => [
    sum.place ? h("a", { href: stockLink(sum, {}) }, named(placeName(sum))) : named(placeName(sum)),
    h("div", {}, h("strong", {}, number(sum.open)), sum.alarms.map(ofReason)),
    sum.notices > 0 && number(sum.notices),
    sum.listed > 0 && number(sum.listed),
    sum.loaded_at &&
      h("div", {}, dateTime(sum.loaded_at), old.has(placeName(sum)) && small(h("mark", {}, say("stock.old_list")))),
  ];
  const titles = [
    say("place"),
    say("stock.alarm_column"),
    say("stock.notices"),
    say("stock.listed"),
    say("stock.loaded_at"),
  ];
  return (
    sums.length > 0 &&
    card(say("stock.by_place"), { id: "stock-places" }, longTable("places", titles, sums, cellsOf, 20))
  );
}

/** @type {(shown: object) => Child} */
function overview(shown) {
  const { by_reason, days, filter } = shown;
  const alarms = by_reason.filter(({ alarm }) => alarm);
  const notices = by_reason.filter(({ alarm }) => !alarm);
  return [
    summaryCard(shown),
    alarms.length > 0 && card(say("stock.by_reason"), { id: "stock-alarms" }, reasonsTable(alarms, filter)),
    alarmChart(days),
    placesCard(shown),
    notices.length > 0 &&
      card(
        say("stock.notices"),
        { id: "stock-notices" },
        small(say("stock.notices_hint")),
        reasonsTable(notices, filter),
      ),
  ];
}

/** @type {(filter: Filter) => Promise<object>} */
async function readOverview(filter) {
  const { account, place } = filter;
  const [{ summary, by_reason }, days, status] = await Promise.all([
    get("discrepancies", { account, place }),
    get("discrepancies/days", { account, place }),
    get("status", { account }),
  ]);
  return { summary, by_reason, days: days.items, status };
}

/** @type {import("./main.js").Screen} */
export const stockScreen = {
  takeFile: chooseStockFile,

  async open({ params, data, signal }) {
    const { place, reason, accepted } = params;
    const filter = { account: params.account ?? state.account, place, reason, accepted };
    try {
      data.stock = { filter, ...(await (reason ? readCodes(filter) : readOverview(filter))) };
    } catch (problem) {
      if (!signal.aborted) data.stock = null;
      throw problem;
    }
    await readPlaces(data);
  },

  view({ params, data }) {
    const { stock } = data;
    return [
      h("h1", {}, say("stock.title")),
      (params.reason || params.place) && h("p", {}, h("a", { href: "#stock" }, say("stock.all"))),
      h(
        "div",
        { id: "stock-result" },
        stock ? (stock.codes ? codesCard(data) : overview(stock)) : !state.error && loading(),
      ),
      !params.reason && loadCard(data),
    ];
  },
};
