// The screen on which goods are scanned: the answer, the refusals, the totals and the last scans.

import { link } from "./address.js";
import { checkName, checkProgress } from "./checks.js";
import { endCard } from "./dock_end.js";
import { noteOf } from "./dock_notices.js";
import { context } from "./goods.js";
import { longTable } from "./lists.js";
import { entriesOf, isBehind, isOwn, isScan } from "./outbox.js";
import { badge, card, codeText, fold, isNarrow, named, notice, progress, small } from "./parts.js";
import { h } from "./render.js";
import { boxFaults, isRefusal, kindOf, mustBeOpened, scanReasons, scanTitle } from "./scan_answer.js";
import { scanProps, scannedText } from "./scanner.js";
import { actorName, dateTime, number, reasonsText, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {import("./dock.js").Dock} Dock */

const latestAtFirst = 5;
/** A line of goods has these reasons only until its goods are scanned. */
const reasonsOfScanning = ["no_codes", "contents_unknown"];

/**
 * Returns the scans as they will be once the server has this browser's entries.
 * @type {(id: string, data: Dock) => {refusals: object[], refused: number, latest: object[]}}
 */
function withEntries(id, { scans }) {
  const entries = entriesOf(id);
  const isUndone = (scan) => entries.some(({ undo, of, code }) => undo && (of ? of === scan.id : code === scan.cis));
  const isSetAside = (scan) => entries.some(({ aside, code }) => aside && code === scan.cis);
  const { refusals = [], refused = 0, latest = [] } = scans ?? {};
  const open = [...noteOf(id).unreadable, ...refusals.filter((scan) => !isUndone(scan) && !isSetAside(scan))];
  const unsent = (isBehind(id) ? entries : [])
    .filter((entry) => isScan(entry) && !latest.some((scan) => scan.id === entry.key))
    .map(({ key, code }) => ({ id: key, cis: code, isUnsent: true }));
  return {
    refusals: open,
    refused: open.length + refused - refusals.length,
    latest: [...unsent.reverse(), ...latest.filter((scan) => !isUndone(scan))],
  };
}

/** @type {(screen: object, actions: object) => Child} */
export function dockView(screen, actions) {
  const { view, argument: id, data } = screen;
  const { refusals, refused, latest } = withEntries(id, data);
  return [
    h("h1.name", {}, say(`tab.${view}`), data.name && `: ${data.name}`),
    othersNotice(view, data, actions),
    h(
      "div.columns",
      {},
      h(
        "div",
        {},
        h("div.card", {}, scanForm(actions), answerPanel(data), totals(data, refused)),
        checkProgress(data),
        refused > 0 && refusalsCard(refusals, refused, actions),
        data.isSettled && endCard(screen, refused, actions),
      ),
      h("div", {}, latest.length > 0 && latestCard(latest, actions), data.scans && documentCard(data)),
    ),
  ];
}

/** @type {(view: string, data: Dock, actions: object) => Child} */
function othersNotice(view, { others, isSettled }, { join, workSeparately }) {
  const [other] = others ?? [];
  if (!other) return null;
  const facts = say(
    "join.other",
    checkName(other),
    dateTime(other.created_at),
    other.matched.scanned,
    other.matched.listed,
  );
  if (isSettled) {
    return (
      other.matched.scanned > 0 &&
      notice("warn", say("join.also"), " ", h("a.name", { href: link(view, other.id) }, facts))
    );
  }
  return h(
    "div.card.conclusion.warn",
    { id: "join-offer", role: "alert" },
    h("div.grow", {}, h("h2", {}, say("join.title")), h("p.name", {}, facts), small(say("join.hint"))),
    h(
      "div.row",
      {},
      h("button.primary", { id: "join", onclick: () => join(other.id) }, say("join.go")),
      h("button", { id: "separately", onclick: workSeparately }, say("join.separately")),
    ),
  );
}

/** The field is not bound to the state, since a scanner types faster than the page is drawn. @type {(actions: object) => Child} */
function scanForm({ scan }) {
  const scanEach = (text) => {
    for (const line of scannedText(text).split(/\r?\n/)) if (line.trim()) scan(line);
  };
  function onsubmit(event) {
    const field = event.target.elements.scan;
    scanEach(field.value);
    field.value = "";
  }
  function onpaste(event) {
    event.preventDefault();
    scanEach(event.clipboardData.getData("text"));
  }
  return h(
    "form",
    { onsubmit },
    h("label", {}, h("span", {}, say("receive.label")), h("input", { id: "scan", ...scanProps, onpaste })),
  );
}

/** @type {(data: Dock) => Child} */
function answerPanel({ answer, goods, scans }) {
  const panel = (tone, title, ...lines) =>
    h(
      "div",
      { id: "scan-answer", role: "status", class: tone },
      h("strong", {}, title),
      lines.map((line) => line && h("p.name", {}, line)),
    );
  if (!answer) return panel("ready", say("scan.ready"), say("scan.ready_hint"));
  const { scan } = answer;
  if (!scan) return panel(answer.tone, answer.title, answer.text);
  const i = scan.goods - 1;
  const line = !isRefusal(scan) && scans && goods[i] && `${goods[i].name}: ${countText(scans, i)}`;
  const what = [scan.product, scan.items > 1 && !scan.faulty && say("scan.items", scan.items)]
    .filter(Boolean)
    .join(" · ");
  const culprit = mustBeOpened(scan) && scan.faulty === 1 && scan.faults[0];
  return panel(
    kindOf(scan),
    scanTitle(scan),
    scanReasons(scan),
    line || culprit?.product || what,
    codeText((culprit || scan).cis),
  );
}

/** A line with a box of unknown size has no number to reach. @type {(scans: object, line: number) => string} */
function countText({ scanned_by_goods, listed_by_goods }, i) {
  const [scanned, listed] = [scanned_by_goods[i], listed_by_goods[i]];
  return scanned > listed ? number(scanned) : say("of", scanned, listed);
}

/** @type {(data: Dock, refused: number) => Child} */
function totals({ scans }, refused) {
  const { scanned, listed, missing, extra } = scans?.matched ?? {};
  return h(
    "div",
    { id: "scan-progress" },
    h(
      "p.row",
      {},
      refused > 0 && h("span.badge.bad.large", { id: "refused" }, say("refusals.title", refused)),
      scans?.unanswered > 0 && badge("unknown", say("receive.unanswered", scans.unanswered)),
    ),
    scans && progress(say("receive.summary", scanned, listed, missing, extra), scanned, listed),
  );
}

/** @type {(scan: object) => string} */
const scannerName = (scan) =>
  isOwn(scan) || scan.isUnsent
    ? say("scan.own")
    : [say("scan.colleague"), scan.by !== "localhost" && scan.by && actorName(scan.by)].filter(Boolean).join(": ");

/** @type {(refusals: object[], refused: number, actions: object) => Child} */
function refusalsCard(refusals, refused, { dealWith }) {
  const done = (scan) =>
    say(
      scan.reasons.includes("unreadable")
        ? "refusals.seen"
        : mustBeOpened(scan)
          ? "refusals.opened"
          : "refusals.set_aside",
    );
  const row = (scan) =>
    h(
      "li",
      { key: scan.id ?? scan.cis },
      h(
        "div",
        {},
        h("strong", {}, scanTitle(scan)),
        h("div", {}, scanReasons(scan)),
        codeText(scan.cis),
        small(named([scan.product, scannerName(scan)].filter(Boolean).join(" · "))),
        boxFaults(scan, 20),
      ),
      h("button.deal", { onclick: () => dealWith(scan) }, done(scan)),
    );
  return h(
    "div.card.refusals.bad",
    { id: "refusals" },
    h("h2", {}, say("refusals.title", refused)),
    h("ul.scans", { tabindex: 0 }, refusals.map(row)),
    refused > refusals.length && small(say("list.shown", refusals.length, refused)),
  );
}

/** @type {(latest: object[], actions: object) => Child} */
function latestCard(latest, { undo }) {
  const row = (scan) =>
    h(
      "li",
      { key: scan.id ?? scan.cis },
      h(
        "div",
        {},
        scan.isUnsent ? badge("unknown", say("scan.unsent")) : badge(kindOf(scan), scanTitle(scan)),
        h("div", {}, codeText(scan.cis)),
        small(named([scan.product, scannerName(scan)].filter(Boolean).join(" · "))),
      ),
      (isOwn(scan) || scan.isUnsent) && h("button.slim.undo", { onclick: () => undo(scan) }, say("receive.undo")),
    );
  const earlier = latest.slice(latestAtFirst);
  return card(
    say("receive.latest"),
    { id: "scan-latest" },
    h("ul.scans", {}, latest.slice(0, latestAtFirst).map(row)),
    earlier.length > 0 && fold("earlier scans", say("receive.earlier"), () => h("ul.scans", {}, earlier.map(row))),
  );
}

/** @type {(data: Dock) => Child} */
function documentCard({ check, goods, scans, problems = [] }) {
  const problem = ({ reason, lines }) =>
    h("li", {}, h("a", { href: link("check", check.id, { reason }) }, say(`reason.${reason}`)), `: ${number(lines)}`);
  const cellsOf = ([i, line]) => {
    const listed = scans.listed_by_goods[i];
    const hasCodes = listed > 0 || line.counts.bad + line.counts.unknown > 0;
    const faults = line.reasons.filter((reason) => !reasonsOfScanning.includes(reason));
    const isComplete = listed > 0 && faults.length === 0 && scans.scanned_by_goods[i] === listed;
    const count = h(isComplete ? "strong" : "span", {}, countText(scans, i), isComplete && " ✓");
    return [
      h("div.why", {}, `${line.line}. ${line.name}`, small(reasonsText(faults))),
      line.declared,
      hasCodes ? h("span.count", {}, count) : say("receive.count_by_hand"),
    ];
  };
  const lines = () =>
    longTable("goods", [say("product"), say("goods.declared"), say("goods.scanned")], [...goods.entries()], cellsOf);
  return card(
    say(goods.length > 0 ? "goods.document" : "file"),
    { id: "scan-goods" },
    context(check, goods),
    problems.length > 0 &&
      fold(
        "problems",
        h("h3", {}, say("receive.problems")),
        () => h("ul", { id: "problems" }, problems.map(problem)),
        Boolean(check.from) || problems.length <= 5,
      ),
    goods.length > 0 && fold("scanned goods", h("h3", {}, say("goods")), lines, !isNarrow() || goods.length <= 10),
  );
}
