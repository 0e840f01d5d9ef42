// Long lists, which show more rows on demand.

import { setParams } from "./address.js";
import { get } from "./api.js";
import { table } from "./parts.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {{items: object[], next: *}} Page */
/** @typedef {Page & {shown: number, read: (next: *) => Promise<Page>}} List A list that the server gives in pages. */

const rowsAtOnce = 100;

/** @type {(path: string, query: object) => List["read"]} */
export const pagesOf = (path, query) => (next) => get(path, { ...query, next });

/** Reads as many rows as the address says were shown. @type {(read: List["read"], first?: Page) => Promise<List>} */
export async function openList(read, first = undefined) {
  const { items, next } = first ?? (await read());
  const list = { items, next, read, shown: 0 };
  await show(list, Number(state.screen.params.shown) || rowsAtOnce);
  return list;
}

/** If a page cannot be read, the list stays as it is, and the next try goes on from there. @type {(list: List, rows: number) => Promise<void>} */
async function show(list, rows) {
  while (list.next && list.items.length <= rows) {
    const page = await list.read(list.next);
    list.items = list.items.concat(page.items);
    list.next = page.next;
  }
  list.shown = rows;
}

/** @type {(list: List) => object[]} */
export const shownItems = (list) => list.items.slice(0, list.shown);

/** @type {(shown: number, total: ?number, onclick: Function) => Child} */
const more = (shown, total, onclick) =>
  h(
    "p.row.more-rows",
    {},
    h("button.more", { onclick }, say("check.more")),
    total > shown && h("span.quiet", {}, say("list.shown", shown, total)),
  );

/** @type {(titles: string[], list: List, cellsOf: Function, options?: {total?: number, keyOf?: Function}) => Child} */
export function pagedTable(titles, list, cellsOf, { total, keyOf } = {}) {
  async function showMore() {
    await show(list, list.shown + rowsAtOnce);
    setParams({ shown: list.shown });
  }
  return [
    table(titles, shownItems(list), cellsOf, keyOf),
    list.items.length > list.shown && more(list.shown, total, showMore),
  ];
}

/**
 * A table of items that are all at hand. The name tells it from the screen's other tables.
 * @type {(name: string, titles: string[], items: object[], cellsOf: Function, atFirst?: number) => Child}
 */
export function longTable(name, titles, items, cellsOf, atFirst = rowsAtOnce) {
  const shownOf = (state.screen.data.shown ??= {});
  const shown = shownOf[name] ?? atFirst;
  return [
    table(titles, items.slice(0, shown), cellsOf),
    items.length > shown && more(shown, items.length, () => (shownOf[name] = shown + rowsAtOnce)),
  ];
}
