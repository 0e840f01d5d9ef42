// Loading a place from a file. The difference is shown before anything changes.

import { account } from "./account.js";
import { refresh } from "./address.js";
import { post } from "./api.js";
import { $, action, codeLink, definitionList, fill, h, loading, pagedTable } from "./dom.js";
import { placeName } from "./stock.js";
import { capitalized, messageText, notesOf, number, say } from "./words.js";

const result = $("load-result");

/** @type {?File} */
let file = null;

/** @param {File} chosen */
export async function chooseStockFile(chosen) {
  file = chosen;
  $("load-file").value = "";
  fill($("load-name"), file.name);
  fill(result);
  $("load-form").requestSubmit();
}

/** @type {(reply: object) => HTMLElement} */
const counts = (reply) =>
  definitionList(
    ["shortage", "surplus", "removed", "added", "moved", "kept"]
      .filter((kind) => kind in reply)
      .map((kind) => [say(`moves.${kind}`), number(reply[kind])]),
  );

/** @type {(move: object) => import("./dom.js").Child[]} */
const moveRow = ({ cis, box, from, from_account, to }) => [
  h("div", {}, codeLink(cis), box && h("small", {}, `${say("box")} ${box}`)),
  say(`moves.${!from ? "added" : to ? "moved" : "removed"}`),
  to && from && placeName({ place: from, account: from_account }),
];

async function compare() {
  if (!file) throw new Error(say("load.no_file"));
  const body = file;
  const query = { place: $("load-place").value, name: file.name, account: account() };
  const put = (more) => {
    fill(result, loading());
    return post("stock", body, { ...query, ...more }, { method: "PUT" }).finally(() => fill(result));
  };
  const preview = await put({ dry_run: true });
  const load = action(async () => {
    const reply = await put({ force: Boolean(preview.refusal), if_digest: preview.digest });
    fill(result, h("p.notice.ok", {}, say("load.done", placeName(query))), counts(reply));
    refresh();
  });
  const { moves = [], rejections } = preview;
  fill(
    result,
    h("p", {}, say("load.preview", placeName(query))),
    counts(preview),
    preview.refusal && h("p.notice.bad", {}, say("load.doubt", messageText(preview.refusal_message, preview.refusal))),
    ...notesOf(preview).map((note) => h("p.notice.warn", {}, note)),
    h(
      "p",
      {},
      h(
        preview.refusal ? "button" : "button.primary",
        { id: "load", onclick: load },
        say(preview.refusal ? "load.force" : "load.go"),
      ),
    ),
    rejections.length > 0 &&
      (await pagedTable([say("line"), say("reason.unreadable"), say("reasons")], rejections.values(), (line) => [
        String(line.line),
        h("span.code", {}, line.text),
        capitalized(messageText(line.message, line.cause)),
      ])),
    moves.length > 0 &&
      (await pagedTable([say("code"), say("changes.kind"), say("moves.from")], moves.values(), moveRow)),
  );
}

$("load-file").onchange = action(async () => $("load-file").files[0] && chooseStockFile($("load-file").files[0]));
$("load-place").oninput = () => fill(result);
$("load-form").onsubmit = action(compare);
