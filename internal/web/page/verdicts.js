// A check that is done: its conclusion, its lines of goods, and its codes, problems first.

import { link, setFilter } from "./address.js";
import { download, get } from "./api.js";
import { awaitCheck, pathOf } from "./checks.js";
import { advice, context, goodsCard } from "./goods.js";
import { openList, pagedTable } from "./lists.js";
import {
  badge,
  bound,
  card,
  choice,
  codeLink,
  codeText,
  field,
  loading,
  named,
  quiet,
  small,
  worstFirst,
} from "./parts.js";
import { h } from "./render.js";
import { scanProps, scannedText } from "./scanner.js";
import { state } from "./state.js";
import { withoutTail } from "./tails.js";
import { capitalized, lang, messageText, number, reasonsText, say, sayOf, valueName } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {{check: object, goods: object[], reasons: object[], verdictOf: Map<string, string>}} Result */
/** @typedef {{verdict?: string, reason?: string, find?: string}} Filter */

/** @type {(id: string, data: object) => Promise<Result>} */
async function readSummary(id, data) {
  const check = await awaitCheck(id, data);
  const lists = await Promise.all([`${pathOf(id)}/goods`, `${pathOf(id)}/reasons`, "reasons"].map((path) => get(path)));
  const [goods, reasons, allReasons] = lists.map((list) => list.items);
  return { check, goods, reasons, verdictOf: new Map(allReasons.map(({ reason, verdict }) => [reason, verdict])) };
}

/** @type {(check: object) => string[]} */
const verdictsIn = (check) => worstFirst.filter((verdict) => check.counts[verdict] > 0);

/** Reads the chosen lines, verdict after verdict. @type {(check: object, filter: Filter) => Function} */
function pagesOfLines(check, filter) {
  const verdicts = filter.verdict ? [filter.verdict] : verdictsIn(check);
  return async ({ at, next } = { at: 0 }) => {
    const page = await get(`${pathOf(check.id)}/items`, { ...filter, verdict: verdicts[at], next });
    return {
      items: page.items,
      next: page.next ? { at, next: page.next } : at + 1 < verdicts.length && { at: at + 1 },
    };
  };
}

/** Reads a check and its first lines into a screen's data. @type {(id: string, params: Filter, data: object) => Promise<void>} */
export async function readResult(id, { verdict, reason, find }, data) {
  const isFinal = data.result && !data.result.check.matched;
  const result = isFinal ? data.result : await readSummary(id, data);
  const filter = { verdict, reason, find };
  const codes = await openList(pagesOfLines(result.check, filter));
  Object.assign(data, { result, filter, codes, isOutgoing: result.check.outgoing, find: data.find ?? find });
}

/** @type {(filter: Filter) => boolean} */
const isSet = (filter) => Object.values(filter).some(Boolean);

/**
 * The function lineButtons, if given, makes the controls of a line.
 * @type {(data: object, params: Filter, lineButtons?: Function) => Child}
 */
export function resultCards(data, params, lineButtons) {
  const { result, filter } = data;
  if (!result) return !state.error && loading();
  const { check, goods, reasons, verdictOf } = result;
  const hasNoCodes = reasons.some(({ reason, lines }) => reason === "unreadable" && lines === check.lines);
  return [
    hasNoCodes
      ? h(
          "div.card.conclusion.unknown",
          {},
          h("div", {}, h("h2", {}, say("conclusion.no_codes")), h("p", {}, say("check.no_codes"))),
        )
      : summaryCard(result, filter),
    check.lines > 0 && filters(data, params),
    goods.length > 0 && !isSet(filter) && goodsCard(goods, verdictOf),
    check.lines > 0 && codesCard(data, lineButtons),
  ];
}

/** Sums up a check in one sentence. Its verdict may come from its lines of goods, and not from any code. @param {object} check */
function conclusion({ verdict, counts, lines }) {
  if (counts[verdict] > 0) return say(`conclusion.${verdict}`, counts[verdict], lines);
  if (lines === 0) return say("conclusion.empty");
  return verdict === "warn" ? say("conclusion.quantity") : say("conclusion.some_empty");
}

/** @type {(result: Result, filter: Filter) => Child} */
function summaryCard({ check, goods }, filter) {
  const differing = goods.filter((line) => line.differs).length;
  const report = (format) => () => download(`${pathOf(check.id)}/report`, { ...filter, format, lang });
  const { matched } = check;
  const canScan = (check.name || matched) && (check.lines > 0 || goods.some((line) => line.by_quantity));
  const counts = verdictsIn(check).map((verdict) =>
    badge(verdict, `${say(`verdict.${verdict}`)}: ${number(check.counts[verdict])}`),
  );
  return h(
    `div.card.conclusion.${check.verdict}`,
    {},
    h(
      "div.grow",
      {},
      h("h2", {}, conclusion(check)),
      h("p.row", {}, counts),
      matched && h("p", {}, say("receive.summary", matched.scanned, matched.listed, matched.missing, matched.extra)),
      differing > 0 && h("p", {}, `${say("goods.differing")}: ${number(differing)}`),
      context(check, goods),
    ),
    h(
      "div.row",
      {},
      h(
        "button.primary",
        { id: "report", onclick: report("xlsx") },
        say(isSet(filter) ? "filter.download" : "check.xlsx"),
      ),
      h("button", { onclick: report("csv") }, "CSV"),
      canScan &&
        h("a", { id: "receive", href: link(check.outgoing ? "ship" : "receive", check.id) }, say("receive.start")),
    ),
  );
}

/** Choosing in one filter clears the others, so a choice always has lines. @type {(data: object, params: Filter) => Child} */
function filters(data, params) {
  const { check, reasons } = data.result;
  const choose = (name) => (value) => {
    data.find = name === "find" ? value : "";
    setFilter({ verdict: "", reason: "", find: "", [name]: value });
  };
  const select = (name, title, counts) => {
    const choices = counts.map(([value, lines]) => [value, `${say(`${name}.${value}`)}: ${number(lines)}`]);
    return (
      counts.length > 0 &&
      choice(title, `filter-${name}`, params[name] ?? "", [["", say("all")], ...choices], choose(name))
    );
  };
  function find() {
    choose("find")(withoutTail(scannedText(data.find ?? "")).replace(/…$/, ""));
    document.getElementById("find").select(); // The next scan replaces it.
  }
  return h(
    "form.card.row",
    { id: "check-filters", onsubmit: find },
    select(
      "verdict",
      say("verdict"),
      verdictsIn(check).map((verdict) => [verdict, check.counts[verdict]]),
    ),
    select(
      "reason",
      say("reasons"),
      reasons.map(({ reason, lines }) => [reason, lines]),
    ),
    field(say("filter.search"), { id: "find", type: "search", ...bound(data, "find"), ...scanProps }),
    h("button", {}, say("filter.go")),
  );
}

/** @type {(data: object, lineButtons?: Function) => Child} */
function codesCard({ result: { check, reasons, verdictOf }, filter, codes }, lineButtons) {
  const titles = [
    say("verdict"),
    say("code"),
    say("reasons"),
    say("field.status"),
    say("field.owner_inn"),
    say("line"),
  ];
  const cellsOf = (item) => [...codeCells(item, verdictOf), ...(lineButtons ? [lineButtons(item)] : [])];
  const ofReason = reasons.find(({ reason }) => reason === filter.reason)?.lines;
  const total = filter.find ? null : (ofReason ?? check.counts[filter.verdict] ?? check.lines);
  return card(
    say("codes"),
    { id: "check-codes" },
    codes.items.length === 0
      ? quiet(say("filter.nothing"))
      : pagedTable(lineButtons ? [...titles, ""] : titles, codes, cellsOf, { total }),
  );
}

/** The sheet, or the file in an archive. @type {(place: {file?: string, sheet?: string}) => string} */
const partName = ({ file, sheet }) => [file?.split("/").slice(1).join("/"), sheet].filter(Boolean).join(" · ");

/** @type {(item: object, verdictOf: Map<string, string>) => Child[]} */
function codeCells(item, verdictOf) {
  const asides = [
    item.inside && say("check.inside", reasonsText(item.inside)),
    item.first && say("check.first", `${partName(item.first)} ${item.first.line}`.trim()),
  ];
  const reasons = [reasonsText(item.reasons), ...asides.filter(Boolean).map((text) => `(${text})`)].join(" ");
  const why = [reasons, messageText(item.message, item.detail)].filter(Boolean).join(": ");
  return [
    badge(item.verdict, sayOf(item, `verdict.${item.verdict}`)),
    h(
      "div",
      {},
      item.reasons.includes("unreadable") ? codeText(item.cis) : codeLink(item.cis),
      small(item.holds ? say("check.holds", item.holds) : named(item.product)),
      item.box && small(`${say("box")} `, codeText(item.box)),
    ),
    why && h("div.why", {}, capitalized(why), advice(item, verdictOf)),
    item.status && h("div", {}, valueName("status", item.status), small(valueName("status_ex", item.status_ex))),
    item.owner_inn,
    !item.reasons.includes("extra") && h("div", {}, String(item.line), small(named(partName(item)))),
  ];
}
