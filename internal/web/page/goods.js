// A check's documents, and their lines of goods.

import { longTable } from "./lists.js";
import { badge, fold, isNarrow, named, notice, small, worstFirst } from "./parts.js";
import { h } from "./render.js";
import { dateTime, notesOf, number, reasonsText, say, sayOf } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/**
 * The advice for the reasons of the worst verdict only, so that "accept" never stands beside "refuse".
 * @type {(line: object, verdictOf: Map<string, string>) => Child}
 */
export const advice = (line, verdictOf) =>
  line.reasons
    .filter((reason) => verdictOf.get(reason) === line.verdict)
    .map((reason) => small(sayOf(line, `advice.${reason}`)));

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
 * What the reader must know beside the verdicts: whose the codes should be, when they were checked, and what was left out.
 * @type {(check: object, goods: object[]) => Child}
 */
export function context(check, goods) {
  const sides = (side) => [...new Set(goods.map((line) => line[side]).filter(Boolean))].join(", ");
  const owner =
    (check.owner && say("owner.given", check.owner)) ||
    (sides("seller") && say("owner.seller", sides("seller"))) ||
    (!check.from && say("owner.any"));
  const facts = [
    check.name,
    `${say("checked_at")}: ${dateTime(check.created_at)}`,
    check.account && `${say("account.label")}: ${check.account}`,
    check.from && `${say("ship.from")}: ${check.from}`,
    owner,
    sides("buyer") && `${say("goods.buyer")}: ${sides("buyer")}`,
  ];
  return [
    [...unchecked(check, goods), ...notesOf(check)].map((sentence) => notice("warn", sentence)),
    h("p.quiet.name", {}, facts.filter(Boolean).join(" · ")),
  ];
}

/** On a phone it starts folded, so that the codes are within reach. @type {(goods: object[], verdictOf: Map<string, string>) => Child} */
export function goodsCard(goods, verdictOf) {
  const rank = (line) => [...worstFirst, undefined].indexOf(line.verdict) - (line.differs ? 0.5 : 0);
  const [first] = goods;
  const severalDocuments = goods.some((line) => line.file !== first.file);
  const title = severalDocuments ? say("goods") : `${say("goods")} · ${documentName(first)}`;
  const titles = [
    say("verdict"),
    say("line"),
    say("product"),
    say("goods.declared"),
    say("goods.found"),
    say("reasons"),
  ];
  const cellsOf = (line) => goodsCells(line, severalDocuments, verdictOf);
  const lines = () =>
    longTable(
      "goods",
      titles,
      goods.toSorted((a, b) => rank(a) - rank(b)),
      cellsOf,
    );
  return h("div.card", { id: "check-goods" }, fold("goods", h("h2", {}, title), lines, !isNarrow()));
}

/** @type {(line: object, withDocument: boolean, verdictOf: Map<string, string>) => Child[]} */
function goodsCells(line, withDocument, verdictOf) {
  const unitUnknown = line.differs && !line.reasons.includes("quantity_differs");
  const remark = line.by_quantity ? say("goods.by_quantity") : unitUnknown && say("goods.differs");
  const why = [reasonsText(line.reasons), remark].filter(Boolean).join("; ");
  const scanned = line.scanned !== undefined && small(`${say("goods.scanned")}: ${number(line.scanned)}`);
  return [
    badge(line.verdict, sayOf(line, `verdict.${line.verdict}`)),
    h("div", {}, String(line.line), withDocument && small(named(documentName(line)))),
    named(line.name),
    line.declared,
    isChecked(line) && h("div", {}, h(line.differs ? "mark" : "span", {}, number(line.found)), scanned),
    why && h("div.why", {}, why, advice(line, verdictOf)),
  ];
}
