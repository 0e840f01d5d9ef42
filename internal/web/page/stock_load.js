// Loading a place from a file. The difference is shown first, and only that difference is applied.

import { go, refresh } from "./address.js";
import { copyOf, download, post } from "./api.js";
import { longTable } from "./lists.js";
import { card, codeLink, codeText, definitionList, dropZone, loading, named, notice, small } from "./parts.js";
import { placeField } from "./places.js";
import { focus, h } from "./render.js";
import { settings, state } from "./state.js";
import { capitalized, lang, messageText, notesOf, number, placeName, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */
/** @typedef {{file: ?File, place: string, account: string}} Choice What the form and the header show. */

const rowsAtFirst = 20;

/** @type {(data: object) => Choice} */
const choiceOf = ({ file, place = "" }) => ({ file, place: place.trim(), account: state.account });

/** @type {(data: object) => boolean} */
const isPreviewCurrent = (data) =>
  Boolean(data.preview) && Object.entries(choiceOf(data)).every(([name, value]) => data.preview.choice[name] === value);

/** @type {(data: object, file: File, query: object) => Promise<object>} */
function put(data, file, query) {
  Object.assign(data, { preview: null, loaded: null, isLoading: true });
  return post("stock", file, query, { method: "PUT" }).finally(() => (data.isLoading = false));
}

/** @param {object} data */
async function compare(data) {
  const choice = choiceOf(data);
  const { file, place, account } = choice;
  if (!file) throw new Error(say("load.no_file"));
  const reply = await put(data, file, { place, account, name: file.name, dry_run: true });
  const target = { place, account: settings.hasAccounts ? reply.account : "" };
  data.preview = { choice, reply, target, query: { ...target, name: file.name, if_digest: reply.digest } };
}

/** @param {object} data */
async function load(data) {
  const { choice, reply, target, query } = data.preview;
  try {
    data.loaded = { target, reply: await put(data, choice.file, { ...query, force: Boolean(reply.refusal) }) };
  } catch (problem) {
    if (problem.code !== "difference_changed") throw problem;
    await compare(data);
    return void (data.preview.hasChanged = true);
  }
  Object.assign(data, { file: null, place: "" }); // The next place must not get this file, nor this place the next file.
  refresh();
}

/** @param {File} chosen */
export async function chooseStockFile(chosen) {
  if (state.screen.params.reason) go("#stock");
  const { data } = state.screen;
  Object.assign(data, { file: await copyOf(chosen), loaded: null });
  focus("load-place").scrollIntoView({ block: "nearest" });
  if (choiceOf(data).place) await compare(data);
}

/** @type {(reply: object) => Child} */
const counts = (reply) =>
  definitionList(
    ["shortage", "surplus", "removed", "added", "moved", "kept"].map((kind) => [
      say(`moves.${kind}`),
      kind in reply && number(reply[kind]),
    ]),
  );

/**
 * The server gives only the first rows of each kind.
 * @type {(name: string, all: number, titles: string[], rows: object[], cellsOf: Function) => Child}
 */
const part = (name, all, titles, rows, cellsOf) =>
  all > 0 &&
  h(
    "div",
    { id: `load-${name}` },
    h("h3", {}, `${say(`load.${name}`)}: ${number(all)}`),
    all > rows.length && notice("warn", say("load.cut", rows.length, all)),
    longTable(name, titles, rows, cellsOf, rowsAtFirst),
  );

/** @type {(line: object) => Child[]} */
const lineCells = ({ line, text, message, cause }) => [
  String(line),
  codeText(text),
  capitalized(messageText(message, cause)),
];

/** @type {(move: object) => Child[]} */
const moveCells = ({ cis, box, from, from_account, to }) => [
  h("div", {}, codeLink(cis), box && small(`${say("box")} `, codeText(box))),
  h("div.why", {}, say(`moves.${!from ? "added" : to ? "moved" : "removed"}`)),
  to && from && named(placeName({ place: from, account: from_account })),
];

/** @type {(data: object) => Child} */
function preview(data) {
  const { choice, reply, target, query, hasChanged } = data.preview;
  const lineTitles = [say("line"), say("code"), say("reasons")];
  return [
    hasChanged && notice("bad", say("load.changed")),
    h("p.name", {}, say("load.preview", placeName(target))),
    counts(reply),
    reply.refusal && notice("bad", say("load.doubt", messageText(reply.refusal_message, reply.refusal))),
    notesOf(reply).map((note) => notice("warn", note)),
    reply.warned > 0 && notice("warn", say("load.warnings_hint", reply.warned)),
    h(
      "p.row",
      {},
      h(
        reply.refusal ? "button" : "button.primary",
        { id: "load", onclick: () => load(data) },
        say(reply.refusal ? "load.force" : "load.go"),
      ),
      h(
        "button",
        { id: "load-report", onclick: () => download("stock/report", { ...query, lang }, choice.file) },
        say("load.report"),
      ),
    ),
    part("rejected", reply.rejected, lineTitles, reply.rejections, lineCells),
    part("warned", reply.warned, lineTitles, reply.warnings, lineCells),
    part("moves", reply.all_moves, [say("code"), say("changes.kind"), say("moves.from")], reply.moves, moveCells),
  ];
}

/** @type {(data: object) => Child} */
export const loadCard = (data) =>
  card(
    say("load.heading"),
    { id: "load-card" },
    h(
      "form.row",
      { onsubmit: () => compare(data) },
      placeField("load-place", say("place"), data),
      dropZone("load-file", data.file?.name ?? say("check.drop"), chooseStockFile, ""),
      h("button", { id: "load-compare" }, say("load.compare")),
    ),
    h(
      "div",
      { id: "load-result", role: "status" },
      data.isLoading && loading(),
      isPreviewCurrent(data) && preview(data),
      data.loaded && [notice("ok", named(say("load.done", placeName(data.loaded.target)))), counts(data.loaded.reply)],
    ),
  );
