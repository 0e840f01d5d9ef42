// Sending codes to be checked, and showing the result.

import { account } from "./account.js";
import { address, go, link } from "./address.js";
import { post } from "./api.js";
import { awaitCheck, recentChecks, sampleFile } from "./checks.js";
import { $, action, ask, fill, h } from "./dom.js";
import { draft, draftLines, saveDraft, selectDraftLine, setDraftLines } from "./draft.js";
import { verdictCards } from "./verdicts.js";
import { say } from "./words.js";

const result = $("check-result");

/** @type {?File} The last file, kept so that it can be tried again with another owner or column. */
let lastFile = null;

/**
 * Asks the user about a tax number that is probably a mistake. Resolves to whether the check should go on.
 * @type {(isAnotherDelivery: boolean) => Promise<boolean>}
 */
async function confirmOwner(isAnotherDelivery) {
  const owner = $("owner").value.trim();
  const odd = owner.split(/[\s,;]+/).find((number) => /^\d+$/.test(number) && ![10, 12].includes(number.length));
  if (draft.ownerUsed && owner && isAnotherDelivery) {
    const answer = await ask(say("owner.left", owner), say("owner.keep"), say("owner.drop"));
    if (answer === 1) $("owner").value = "";
    return answer >= 0;
  }
  if (
    !odd ||
    draft.ownerUsed ||
    (await ask(say("owner.odd", odd, odd.length), say("owner.correct"), say("owner.keep"))) === 1
  )
    return true;
  $("owner").focus();
  return false;
}

/** @type {(body: Blob | {codes: string[]}) => Promise<string>} */
async function submit(body) {
  fill(result, h("label.card", { role: "status" }, say("check.sending"), h("progress")));
  const { id } = await post("checks", body, {
    name: body.name,
    account: account(),
    owner: $("owner").value.trim(),
    column: $("column").value,
    open_boxes: $("open-boxes").checked,
    no_track: $("no-track").checked,
  }).finally(() => fill(result));
  saveDraft({ ownerUsed: true });
  return id;
}

/** @param {File} file */
export async function startCheck(file) {
  const isAnother = file !== lastFile;
  lastFile = file;
  $("file").value = "";
  if (await confirmOwner(isAnother)) go(link("check", await submit(file)));
}

async function checkList() {
  const lines = draftLines();
  setDraftLines(lines);
  const { text } = draft;
  const before = new Set(draft.checked?.text.split("\n"));
  if (
    !(await confirmOwner(lastFile !== null || (!before.has(text.split("\n")[0]) && !before.has(text.split("\n")[1]))))
  )
    return;
  lastFile = null;
  // Each line is one code, whatever it holds. Only cells that were copied from a spreadsheet are read as a table.
  const isTable = lines.some((line) => line.trim().includes("\t"));
  const id = await submit(isTable ? new Blob([lines.join("\n")]) : { codes: lines });
  saveDraft({ checked: { id, text } });
  go(link("check", id));
}

/** Shows a warning if the list has changed since the check whose result is on the screen. */
function markStale() {
  const isOfList = draft.checked?.id === address().argument;
  $("check-stale").hidden = !isOfList || draft.checked.text === draft.text;
}

/** The buttons that change a line of the list. @type {(item: object) => ?HTMLElement} */
function lineButtons(item) {
  const change = (act) =>
    action(async () => {
      const number = currentNumber(item.line);
      if (number === 0) throw new Error(say("check.line_gone"));
      await act(number);
    });
  const remove = change(async (number) => {
    setDraftLines(draftLines().toSpliced(number - 1, 1));
    await (draft.text ? checkList() : go("#check"));
  });
  return (
    !item.box &&
    h(
      "div",
      {},
      h("button.replace", { onclick: change(selectDraftLine) }, say("check.replace")),
      h("button.remove", { onclick: remove }, say("check.remove")),
    )
  );
}

/**
 * Returns the present number of a line of the checked list, from 1, or 0 if it is gone.
 * @type {(line: number) => number}
 */
function currentNumber(line) {
  const wanted = draft.checked.text.split("\n")[line - 1];
  const lines = draft.text.split("\n");
  return lines[line - 1] === wanted ? line : lines.lastIndexOf(wanted) + 1;
}

/** @type {(address: import("./address.js").Address, signal: AbortSignal) => Promise<void>} */
export async function showCheck({ argument: id, params }, signal) {
  markStale();
  if (result.dataset.check !== id) fill(result);
  result.dataset.check = id;
  if (!id) return void fill(result, await recentChecks("check", signal));
  const isNew = history.state === null;
  const check = await awaitCheck(id, result, signal);
  const cards = await verdictCards(check, params, draft.checked?.id === id && lineButtons);
  signal.throwIfAborted();
  fill(result, ...cards);
  if (isNew) result.firstChild.scrollIntoView({ block: "nearest" });
}

$("codes").addEventListener("input", markStale);
$("codes").addEventListener(
  "keydown",
  (event) => event.ctrlKey && event.key === "Enter" && $("check-form").requestSubmit(),
);
$("codes").addEventListener("input", () => (lastFile = null));
$("check-form").onsubmit = action(async () => {
  // After a file could not be read, the button checks the list. It tries the file again only if the user names a column.
  const wantsFile =
    lastFile &&
    (draftLines().length === 0 ||
      $("column").value ||
      (address().argument && address().argument !== draft.checked?.id));
  if (wantsFile) return startCheck(lastFile);
  if (draftLines().length === 0) throw new Error(say("check.nothing"));
  await checkList();
});
$("file").onchange = action(async () => $("file").files[0] && startCheck($("file").files[0]));
$("sample")?.addEventListener(
  "click",
  action(async () => startCheck(await sampleFile())),
);
