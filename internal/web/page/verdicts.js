// A check that is done: its conclusion, its lines of goods, and its codes, problems first.

import { link, refresh, setParams } from "./address.js";
import { download, get, items } from "./api.js";
import { action, badge, codeLink, h, pagedTable } from "./dom.js";
import { capitalized, dateTime, lang, messageText, notesOf, number, reasonsText, say, valueName } from "./words.js";

const worstFirst = ["bad", "unknown", "warn", "ok"];

/**
 * The advice for the reasons of the worst verdict only, so that "accept" never stands beside "refuse".
 * @type {(line: object, verdictOf: Map<string, string>) => HTMLElement[]}
 */
const advice = (line, verdictOf) =>
  line.reasons
    .filter((reason) => verdictOf.get(reason) === line.verdict)
    .map((reason) => h("small", {}, say(`advice.${reason}`)));

/**
 * Sums up a check in one sentence. Its verdict may come from its lines of goods, and not from any code.
 * @param {object} check
 */
function conclusion({ verdict, counts, lines }) {
  if (counts[verdict] > 0) return say(`conclusion.${verdict}`, counts[verdict], lines);
  if (lines === 0) return say("conclusion.empty");
  return verdict === "warn" ? say("conclusion.quantity") : say("conclusion.some_empty");
}

/** Whether anything on a line of goods was checked. @type {(line: object) => boolean} */
const isChecked = (line) => Boolean(line.verdict) && !line.reasons.includes("no_codes");

/** @type {(line: object) => string} */
export const documentName = (line) =>
  line.revision
    ? say("goods.revised", line.document, line.date, line.revision)
    : say("goods.named", line.document, line.date);

/** A sentence for each thing that the check could not look at. @type {(check: object, goods: object[]) => string[]} */
function unchecked(check, goods) {
  const withCodes = new Set(goods.filter(isChecked).map((line) => line.file));
  const documents = goods.filter((line, i) => i === 0 || line.file !== goods[i - 1].file);
  return [
    ...documents.filter((line) => !withCodes.has(line.file)).map((line) => say("goods.nothing_checked", line.document)),
    ...documents.filter((line) => !check.owner && !line.seller).map((line) => say("goods.no_seller", line.document)),
  ];
}

/**
 * What the reader must know beside the verdicts: whose the codes should be, when they were checked, and what was left
 * out.
 * @type {(check: object, goods: object[]) => HTMLElement[]}
 */
export function context(check, goods) {
  const sides = (side) => [...new Set(goods.map((line) => line[side]).filter(Boolean))].join(", ");
  const sellers = sides("seller");
  const buyers = sides("buyer") && `${say("goods.buyer")}: ${sides("buyer")}`;
  const owner = check.owner
    ? say("owner.given", check.owner)
    : sellers
      ? say("owner.seller", sellers)
      : say("owner.any");
  return [
    ...[...unchecked(check, goods), ...notesOf(check)].map((sentence) => h("p.notice.warn", {}, sentence)),
    h(
      "p.quiet",
      {},
      [check.name, `${say("checked_at")}: ${dateTime(check.created_at)}`, owner, buyers].filter(Boolean).join(" · "),
    ),
  ];
}

/**
 * Draws a finished check. The function lineButtons, if given, makes the controls of a line.
 * @type {(check: object, params: Record<string, string>, lineButtons?: Function) => Promise<import("./dom.js").Child[]>}
 */
export async function verdictCards(check, params, lineButtons) {
  const path = `checks/${check.id}`;
  const [goods, reasons, allReasons] = (
    await Promise.all([`${path}/goods`, `${path}/reasons`, "reasons"].map((list) => get(list)))
  ).map((list) => list.items);
  const verdictOf = new Map(allReasons.map(({ reason, verdict }) => [reason, verdict]));
  const verdicts = worstFirst.filter((verdict) => check.counts[verdict] > 0);
  const hasNoCodes = reasons.some(({ reason, lines }) => reason === "unreadable" && lines === check.lines);
  async function* worstCodesFirst() {
    for (const verdict of verdicts.filter((verdict) => verdict === (params.verdict ?? verdict)))
      yield* items(`${path}/items`, { verdict, reason: params.reason });
  }
  const codes = await pagedTable(
    [
      say("verdict"),
      say("code"),
      say("reasons"),
      say("field.status"),
      say("field.owner_inn"),
      say("line"),
      ...(lineButtons ? [""] : []),
    ],
    worstCodesFirst(),
    (item) => [...codeRow(item, verdictOf), ...(lineButtons ? [lineButtons(item)] : [])],
    { shown: params.shown, onMore: (shown) => setParams({ shown }) },
  );
  return [
    hasNoCodes
      ? h(
          "div.card.conclusion.unknown",
          {},
          h("div", {}, h("h2", {}, say("conclusion.no_codes")), h("p", {}, say("check.no_codes"))),
        )
      : summaryCard(check, goods, verdicts),
    goods.length > 0 && (await goodsCard(goods, verdictOf)),
    check.lines > 0 &&
      h(
        "div.card",
        { id: "check-codes" },
        h("h2", {}, say("codes")),
        h(
          "div.row.filters",
          {},
          filter(
            "verdict",
            say("verdict"),
            params,
            verdicts.map((verdict) => [verdict, say(`verdict.${verdict}`), check.counts[verdict]]),
          ),
          filter(
            "reason",
            say("reasons"),
            params,
            reasons.map(({ reason, lines }) => [reason, say(`reason.${reason}`), lines]),
          ),
        ),
        codes,
      ),
  ];
}

/**
 * Makes a filter of the lines. Choosing in one filter clears the other, so a choice always has lines.
 * @type {(name: string, title: string, params: object, choices: [string, string, number][]) => ?HTMLElement}
 */
function filter(name, title, params, choices) {
  const onchange = (event) => {
    setParams({ verdict: "", reason: "", shown: "", [name]: event.target.value });
    refresh();
  };
  return (
    choices.length > 0 &&
    h(
      "label",
      {},
      h("span", {}, title),
      h(
        "select",
        { id: `filter-${name}`, onchange },
        h("option", { value: "" }, say("all")),
        ...choices.map(([value, text, lines]) =>
          h("option", { value, selected: params[name] === value }, `${text}: ${number(lines)}`),
        ),
      ),
    )
  );
}

/** @type {(check: object, goods: object[], verdicts: string[]) => HTMLElement} */
function summaryCard(check, goods, verdicts) {
  const differing = goods.filter((line) => line.differs).length;
  const report = (format) => action(() => download(`checks/${check.id}/report`, { format, lang }));
  const { matched } = check;
  const canScan = check.lines > 0 || goods.some((line) => line.by_quantity);
  return h(
    `div.card.conclusion.${check.verdict}`,
    {},
    h(
      "div.grow",
      {},
      h("h2", {}, conclusion(check)),
      h("p.row", {}, ...verdicts.map((verdict) => badge(verdict, `: ${number(check.counts[verdict])}`))),
      matched && h("p", {}, say("receive.summary", matched.scanned, matched.listed, matched.missing, matched.extra)),
      differing > 0 && h("p", {}, `${say("goods.differing")}: ${number(differing)}`),
      ...context(check, goods),
    ),
    h(
      "div.row",
      {},
      h("button.primary", { id: "report", onclick: report("xlsx") }, say("check.xlsx")),
      h("button", { onclick: report("csv") }, "CSV"),
      check.name && canScan && h("a", { id: "receive", href: link("receive", check.id) }, say("receive.start")),
    ),
  );
}

/** @type {(goods: object[], verdictOf: Map<string, string>) => Promise<HTMLElement>} */
async function goodsCard(goods, verdictOf) {
  const rank = (line) => [...worstFirst, undefined].indexOf(line.verdict) - (line.differs ? 0.5 : 0);
  const [first] = goods;
  const severalDocuments = goods.some((line) => line.file !== first.file);
  return h(
    "div.card",
    {},
    h("h2", {}, severalDocuments ? say("goods") : `${say("goods")} · ${documentName(first)}`),
    await pagedTable(
      [say("verdict"), say("line"), say("product"), say("goods.declared"), say("goods.found"), say("reasons")],
      goods.toSorted((a, b) => rank(a) - rank(b)).values(),
      (line) => goodsRow(line, severalDocuments, verdictOf),
    ),
  );
}

/** The sheet, or the file in an archive. @type {(place: {file?: string, sheet?: string}) => string} */
const partName = ({ file, sheet }) => [file?.split("/").slice(1).join("/"), sheet].filter(Boolean).join(" · ");

/** @type {(item: object, verdictOf: Map<string, string>) => import("./dom.js").Child[]} */
function codeRow(item, verdictOf) {
  const asides = [
    item.inside && say("check.inside", reasonsText(item.inside)),
    item.first && say("check.first", `${partName(item.first)} ${item.first.line}`.trim()),
  ]
    .filter(Boolean)
    .map((text) => ` (${text})`);
  const why = [reasonsText(item.reasons) + asides.join(""), messageText(item.message, item.detail)]
    .filter(Boolean)
    .join(": ");
  return [
    badge(item.verdict),
    h(
      "div",
      {},
      item.reasons.includes("unreadable") ? h("span.code", {}, item.cis) : codeLink(item.cis),
      h("small", {}, item.holds ? say("check.holds", item.holds) : item.product),
      item.box && h("small", {}, `${say("box")} ${item.box}`),
    ),
    why && h("div", {}, capitalized(why), ...advice(item, verdictOf)),
    item.status &&
      h("div", {}, valueName("status", item.status), h("small", {}, valueName("status_ex", item.status_ex))),
    item.owner_inn,
    !item.reasons.includes("extra") && h("div", {}, String(item.line), h("small", {}, partName(item))),
  ];
}

/** @type {(line: object, withDocument: boolean, verdictOf: Map<string, string>) => import("./dom.js").Child[]} */
function goodsRow(line, withDocument, verdictOf) {
  const unitUnknown = line.differs && !line.reasons.includes("quantity_differs");
  const remark = line.by_quantity ? say("goods.by_quantity") : unitUnknown && say("goods.differs");
  return [
    badge(line.verdict),
    h("div", {}, String(line.line), withDocument && h("small", {}, documentName(line))),
    line.name,
    line.declared,
    isChecked(line) &&
      h(
        "div",
        {},
        h(line.differs ? "mark" : "span", {}, number(line.found)),
        line.scanned !== undefined && h("small", {}, `${say("goods.scanned")}: ${number(line.scanned)}`),
      ),
    h("div", {}, [reasonsText(line.reasons), remark].filter(Boolean).join("; "), ...advice(line, verdictOf)),
  ];
}
