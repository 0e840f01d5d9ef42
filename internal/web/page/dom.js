// Building the page. Text only ever becomes a text node.

import { say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {(id: string) => HTMLElement} */
export const $ = (id) => document.getElementById(id);

/**
 * Makes an element from a name such as "p.notice.bad".
 * @type {(name: string, properties?: object, ...children: Child[]) => HTMLElement}
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...(children.length ? children : element.childNodes));
}

/** @type {(element: HTMLElement, ...children: Child[]) => HTMLElement} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter(Boolean));
  return element;
}

/**
 * Makes a table. On a phone each row is a card, whose cells carry their titles.
 * @type {(titles: string[], rows: Child[][]) => HTMLTableElement}
 */
export function table(titles, rows) {
  const element = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)))),
    h("tbody"),
  );
  addRows(element, rows);
  return element;
}

/** @type {(table: HTMLTableElement, rows: Child[][]) => void} */
export function addRows(table, rows) {
  const titles = table.tHead.rows[0].cells;
  for (const row of rows) {
    const cells = row.map((child) => h("td", {}, child));
    cells.forEach((cell, i) => (cell.dataset.title = titles[i].textContent));
    table.tBodies[0].append(h("tr", {}, ...cells));
  }
}

/** Pairs of a name and a value. One with no value is left out. @type {(pairs: [string, Child][]) => HTMLElement} */
export const definitionList = (pairs) =>
  h(
    "dl",
    {},
    ...pairs.filter(([, value]) => value).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** @type {(cis: string) => HTMLElement} */
export const codeLink = (cis) => h("a.code", { href: `#code/${encodeURIComponent(cis)}` }, cis);

export const loading = () => h("p.quiet", {}, say("loading"));

/** @type {(verdict?: string, more?: string) => ?HTMLElement} */
export const badge = (verdict, more = "") => verdict && h(`span.badge.${verdict}`, {}, say(`verdict.${verdict}`), more);

/** Puts the server's English text in a section that the user can open. @type {(text?: string) => ?HTMLElement} */
export const forAdministrator = (text) =>
  text && h("details", {}, h("summary", {}, say("details")), h("span", { lang: "en" }, text));

/** @param {?(Error & {detail?: string})} error */
export function showError(error) {
  $("error").hidden = !error;
  fill($("error"), error?.message, forAdministrator(error?.detail));
}

const rowsPerPage = 100;

/**
 * A table that shows more of its source on demand. It starts with `shown` rows, and tells `onMore` their later number.
 * @type {(titles: string[], source: Iterator<object> | AsyncIterator<object>, row: Function, options?: {shown?: number, onMore?: Function}) => Promise<HTMLElement>}
 */
export async function pagedTable(titles, source, row, { shown, onMore } = {}) {
  const rows = table(titles, []);
  let next = await source.next();
  async function show(count) {
    for (let i = 0; i < count && !next.done; i++, next = await source.next()) addRows(rows, [row(next.value)]);
    more.hidden = next.done;
  }
  const more = h(
    "button.more",
    { onclick: action(() => show(rowsPerPage).then(() => onMore?.(rows.tBodies[0].rows.length))) },
    say("check.more"),
  );
  await show(Number(shown) || rowsPerPage);
  return h("div", {}, rows, more);
}

/**
 * Asks a question in a dialog, and resolves to the index of the chosen answer, or to -1. No button has the focus, so a
 * scanner's Enter chooses none.
 * @type {(question: string, ...answers: string[]) => Promise<number>}
 */
export const ask = (question, ...answers) =>
  new Promise((resolve) => {
    const choose = (i) => () => ($("question").close(), resolve(i));
    fill(
      $("question"),
      h("p", {}, question),
      h("div.row", {}, ...answers.map((answer, i) => h("button", { onclick: choose(i) }, answer))),
    );
    $("question").oncancel = choose(-1);
    $("question").showModal();
    $("question").focus();
  });

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Makes an event handler that shows its error on the page.
 * @type {(act: (event: Event) => Promise<void>) => (event: Event) => void}
 */
export const action = (act) => (event) => {
  event.preventDefault();
  showError(null);
  act(event).catch((error) => {
    if (error.name === "AbortError") return;
    showError(error);
    $("error").scrollIntoView({ block: "nearest" });
  });
};
