// The parts that screens are made of.

import { link } from "./address.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { lang, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

export const worstFirst = ["bad", "unknown", "warn", "ok"];

/** @type {(title: Child, props: object, ...children: Child[]) => Child} */
export const card = (title, props, ...children) => h("div.card", props, title && h("h2", {}, title), children);

/** @type {(tone: string, ...children: Child[]) => Child} */
export const notice = (tone, ...children) => h(`div.notice.${tone}`, {}, children);

/** @type {(text: Child) => Child} */
export const quiet = (text) => h("p.quiet", {}, text);

/** @type {(...children: Child[]) => Child} */
export const small = (...children) => children.some(Boolean) && h("small", {}, children);

export const loading = () => quiet(say("loading"));

/** A name that someone else has given. It may be of any length. @type {(text?: string) => Child} */
export const named = (text) => text && h("span.name", {}, text);

/** @type {(cis: string) => Child} */
export const codeText = (cis) => h("span.code", {}, cis);

/** @type {(cis: string) => Child} */
export const codeLink = (cis) => h("a.code", { href: link("code", cis) }, cis);

/** @type {(verdict?: string, text?: string) => Child} */
export const badge = (verdict, text = say(`verdict.${verdict}`)) => verdict && h(`span.badge.${verdict}`, {}, text);

/** @type {(text: string, value: number, max: number) => Child} */
export const progress = (text, value, max) => h("label", {}, text, h("progress", { max: Math.max(1, max), value }));

/**
 * Makes a table. On a phone each row is a card, whose cells carry their titles.
 * @type {<T>(titles: string[], items: T[], cellsOf: (item: T) => Child[], keyOf?: (item: T) => string) => Child}
 */
export function table(titles, items, cellsOf, keyOf = () => undefined) {
  const cell = (child, i) => h("td", { "data-title": titles[i] }, child);
  const head = titles.map((title) => h("th", { scope: "col" }, title));
  const rows = items.map((item) => h("tr", { key: keyOf(item) }, cellsOf(item).map(cell)));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}

/** Pairs of a name and a value. One with no value is left out. @type {(pairs: [string, Child][]) => Child} */
export function definitionList(pairs) {
  const entry = ([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl", {}, pairs.map(entry));
}

/**
 * A section that the user can open. The key names it among all the page's folds.
 * @type {(key: string, title: Child, body: () => Child, startsOpen?: boolean) => Child}
 */
export function fold(key, title, body, startsOpen = false) {
  const open = state.folds.get(key) ?? startsOpen;
  const onclick = () => state.folds.set(key, !open);
  return h("details", { key, open }, h("summary", { onclick }, title), open && body());
}

/** The server's own text, which is English. @type {(key: string, text?: string) => Child} */
export const forAdministrator = (key, text) =>
  text && fold(key, say(lang === "en" ? "details" : "details.english"), () => h("span.name", { lang: "en" }, text));

/** The props of a field that shows and changes one property. @type {(owner: object, name: string) => object} */
export const bound = (owner, name) => ({
  value: owner[name] ?? "",
  oninput: (event) => (owner[name] = event.target.value),
  autocomplete: "off",
});

/** @type {(title: string, props: object, classes?: string) => Child} */
export const field = (title, props, classes = "grow") =>
  h(`label.${classes}`, {}, h("span", {}, title), h("input", props));

/** @type {(title: Child, id: ?string, checked: boolean, set: (checked: boolean) => void) => Child} */
export function checkbox(title, id, checked, set) {
  const onchange = (event) => set(event.target.checked);
  return h("label.option", {}, h("input", { id, type: "checkbox", checked, onchange }), h("span", {}, title));
}

/**
 * A choice among pairs of a value and its text.
 * @type {(title: string, id: string, value: string, choices: [string, string][], set: (value: string) => void) => Child}
 */
export function choice(title, id, value, choices, set) {
  const options = choices.map(([value, text]) => h("option", { key: value, value }, text));
  const onchange = (event) => set(event.target.value);
  return h("label.choice", {}, h("span", {}, title), h("select", { id, value, onchange }, options));
}

/** @type {(id: string, title: string, take: (file: File) => *, hint?: string) => Child} */
export function dropZone(id, title, take, hint = say("check.formats")) {
  function onchange({ target }) {
    const [file] = target.files;
    target.value = ""; // The same file may be chosen again.
    state.error = null;
    return file && take(file);
  }
  return h("label.drop", {}, h("input", { id, type: "file", onchange }), h("strong.name", {}, title), small(hint));
}

/** Whether the page is laid out for a phone. */
export const isNarrow = () => innerWidth < 46 * parseFloat(getComputedStyle(document.documentElement).fontSize);
