// Building the page. Text only ever becomes a text node.

import { say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {(id: string) => HTMLElement} */
export const $ = (id) => document.getElementById(id);

/** Makes an element from a name such as "p.notice.bad". @type {(name: string, properties?: object, ...children: Child[]) => HTMLElement} */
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

/** On a phone each row is a card, whose cells carry their titles. @type {(titles: string[], rows: Child[][]) => HTMLTableElement} */
export function table(titles, rows) {
  const element = h("table", {}, h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)))), h("tbody"));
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
  h("dl", {}, ...pairs.filter(([, value]) => value).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @type {(cis: string) => HTMLElement} */
export const codeLink = (cis) => h("a.code", { href: `#code/${encodeURIComponent(cis)}` }, cis);

export const loading = () => h("p.quiet", {}, say("loading"));

/** @param {?Error} error */
export function showError(error) {
  $("error").hidden = !error;
  $("error").textContent = error?.message ?? "";
}

/** Makes an event handler that shows its error on the page. @type {(act: (event: Event) => Promise<void>) => (event: Event) => void} */
export const action = (act) => (event) => {
  event.preventDefault();
  showError(null);
  act(event).catch((error) => {
    showError(error);
    $("error").scrollIntoView({ block: "nearest" });
  });
};

// A field cannot show GS, so it shows this character instead.
const shownGS = "\u241d";

/** Lets a field take GS from a scanner, which types it as Ctrl+] or as F8. @param {HTMLInputElement | HTMLTextAreaElement} field */
export function acceptScanner(field) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "\x1d" || event.key === "F8" || (event.ctrlKey && !event.altKey && (event.code === "BracketRight" || event.key === "]"))) {
      event.preventDefault();
      field.setRangeText(shownGS, field.selectionStart, field.selectionEnd, "end");
    }
  });
}

/** @type {(field: HTMLInputElement | HTMLTextAreaElement) => string} */
export const scannedText = (field) => field.value.replaceAll(shownGS, "\x1d");
