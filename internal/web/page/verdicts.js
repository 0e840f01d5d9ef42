// A check that is done: its conclusion, its lines of goods, and its codes, problems first.

import { download, get } from "./api.js";
import { action, addRows, codeLink, fill, h, table } from "./dom.js";
import { translateError, lang, number, say, statusName } from "./words.js";

const worstFirst = ["bad", "unknown", "warn", "ok"];
const rowsPerPage = 100;

/** @type {(verdict?: string, more?: string) => ?HTMLElement} */
const badge = (verdict, more = "") => verdict && h(`span.badge.${verdict}`, {}, say(`verdict.${verdict}`), more);

/** @type {(reasons: string[]) => string[]} */
const reasonTexts = (reasons) => reasons.map((reason) => say(`reason.${reason}`));

/** The advice for the reasons of the worst verdict only, so that "accept" never stands beside "refuse". @type {(line: object, verdictOf: Map<string, string>) => HTMLElement[]} */
const advice = (line, verdictOf) => line.reasons.filter((reason) => verdictOf.get(reason) === line.verdict).map((reason) => h("small", {}, say(`advice.${reason}`)));

/** A check's verdict may come from its lines of goods, and not from any code. @param {object} check */
function conclusion({ verdict, counts, lines }) {
  if (counts[verdict] > 0) return say(`conclusion.${verdict}`, counts[verdict], lines);
  if (lines === 0) return say("conclusion.empty");
  return verdict === "warn" ? say("conclusion.quantity") : say("conclusion.some_empty");
}

/** A sentence for each thing that the check could not look at. @type {(check: object, goods: object[]) => string[]} */
function unchecked(check, goods) {
  const withCodes = new Set(goods.filter((line) => line.verdict).map((line) => line.file));
  const documents = goods.filter((line, i) => i === 0 || line.file !== goods[i - 1].file);
  return [
    ...documents.filter((line) => !withCodes.has(line.file)).map((line) => say("goods.nothing_checked", line.document)),
    ...documents.filter((line) => !check.owner && !line.seller).map((line) => say("goods.no_seller", line.document)),
  ];
}

/** @type {(target: HTMLElement, check: object, notes: string[], signal: AbortSignal) => Promise<void>} */
export async function showVerdicts(target, check, notes, signal) {
  const path = `checks/${check.id}`;
  const givenVerdicts = worstFirst.filter((verdict) => check.counts[verdict] > 0);
  const goods = check.delivery ? (await get(`${path}/goods`)).items : [];
  const verdictOf = new Map((await get("reasons")).items.map(({ reason, verdict }) => [reason, verdict]));
  const codes = await pagedTable(
    say("codes"),
    [say("verdict"), say("code"), say("reasons"), say("field.status"), say("field.owner_inn"), say("line")],
    check.lines,
    items(path, givenVerdicts),
    (item) => codeRow(item, verdictOf),
  );
  const rank = (line) => [...worstFirst, undefined].indexOf(line.verdict) - (line.differs ? 0.5 : 0);
  const severalDocuments = goods.some((line) => line.file !== goods[0].file);
  const lines = await pagedTable(
    goods.length && !severalDocuments ? `${say("goods")} · ${say("goods.named", goods[0].document, goods[0].date)} · ${say("goods.seller")} ${goods[0].seller}` : say("goods"),
    [say("verdict"), say("line"), say("product"), say("goods.declared"), say("goods.found"), say("reasons")],
    goods.length,
    [...goods].sort((a, b) => rank(a) - rank(b)).values(),
    (line) => goodsRow(line, severalDocuments, verdictOf),
  );
  if (signal.aborted) return;

  const differing = goods.filter((line) => line.differs).length;
  const report = (format) => action(() => download(`${path}/report`, { format, lang }));
  fill(
    target,
    h(`div.card.conclusion.${check.verdict}`, {},
      h("div.grow", {},
        h("h2", {}, conclusion(check)),
        h("p.row", {}, ...givenVerdicts.map((verdict) => badge(verdict, `: ${number(check.counts[verdict])}`))),
        differing > 0 && h("p", {}, `${say("goods.differing")}: ${number(differing)}`),
        ...unchecked(check, goods).map((sentence) => h("p", {}, sentence)),
        ...notes.map((note) => h("p.quiet", {}, translateError(note)))),
      h("div.row", {},
        h("button.primary", { id: "report", onclick: report("xlsx") }, say("check.xlsx")),
        h("button", { onclick: report("csv") }, "CSV"))),
    lines,
    codes,
  );
}

/** @type {(path: string, verdicts: string[]) => AsyncGenerator<object>} */
async function* items(path, verdicts) {
  for (const verdict of verdicts) {
    for (let next = "0"; next; ) {
      const page = await get(`${path}/items`, { verdict, next });
      yield* page.items;
      next = page.next;
    }
  }
}

/** A table that shows more of its source on demand. @type {(title: string, titles: string[], total: number, source: AsyncIterator<object>, row: Function) => Promise<?HTMLElement>} */
async function pagedTable(title, titles, total, source, row) {
  if (total === 0) return null;
  const rows = table(titles, []);
  const more = h("button", { onclick: action(showMore) }, say("check.more"));
  async function showMore() {
    for (let i = 0, step; i < rowsPerPage && !(step = await source.next()).done; i++) addRows(rows, [row(step.value)]);
    more.hidden = rows.tBodies[0].rows.length >= total;
  }
  await showMore();
  return h("div.card", {}, h("h2", {}, title), rows, more);
}

/** @type {(item: object, verdictOf: Map<string, string>) => import("./dom.js").Child[]} */
function codeRow(item, verdictOf) {
  const inside = item.inside ? ` (${say("check.inside", reasonTexts(item.inside).join("; "))})` : "";
  const why = [reasonTexts(item.reasons).join("; ") + inside, item.detail && translateError(item.detail)].filter(Boolean).join(": ");
  const member = item.file?.split("/").slice(1).join("/");
  return [
    badge(item.verdict),
    h("div", {},
      item.reasons.includes("unreadable") ? h("span.code", {}, item.cis) : codeLink(item.cis),
      h("small", {}, item.holds ? say("check.holds", item.holds) : item.product),
      item.box && h("small", {}, `${say("box")} ${item.box}`)),
    h("div", {}, why, ...advice(item, verdictOf)),
    statusName(item.status),
    item.owner_inn,
    h("div", {}, String(item.line), h("small", {}, [member, item.sheet].filter(Boolean).join(" · "))),
  ];
}

/** @type {(line: object, withDocument: boolean, verdictOf: Map<string, string>) => import("./dom.js").Child[]} */
function goodsRow(line, withDocument, verdictOf) {
  const unitUnknown = line.differs && !line.reasons.includes("quantity_differs");
  const remark = line.by_quantity ? say("goods.by_quantity") : !line.verdict ? say("goods.no_codes") : unitUnknown && say("goods.differs");
  return [
    badge(line.verdict),
    h("div", {}, String(line.line), withDocument && h("small", {}, say("goods.named", line.document, line.date))),
    line.name,
    line.declared,
    line.verdict && h(line.differs ? "mark" : "span", {}, number(line.found)),
    h("div", {}, [...reasonTexts(line.reasons), remark].filter(Boolean).join("; "), ...advice(line, verdictOf)),
  ];
}
