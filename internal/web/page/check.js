// The screen Check: sending codes to be checked. Its main button always checks what the screen shows.

import { go, link } from "./address.js";
import { copyOf } from "./api.js";
import { checkProgress, readRecent, recentChecks, sampleFile, startCheck } from "./checks.js";
import { ask } from "./dialogs.js";
import { changeDraft, currentNumber, draft, draftLines, readBox, removeDraftLine, selectDraftLine } from "./draft.js";
import { bound, checkbox, dropZone, field } from "./parts.js";
import { drawNow, focus, h } from "./render.js";
import { scanProps } from "./scanner.js";
import { settings, state } from "./state.js";
import { readResult, resultCards } from "./verdicts.js";
import { say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** What the screen is about: the list in the box, a file that could not be read, or a check of something else. */
function subject() {
  const { argument: id, data } = state.screen;
  if (data.unreadFile) return "file";
  return id && id !== draft.checked?.id ? "check" : "list";
}

/**
 * Asks the user about a tax number that is probably a mistake. Resolves to whether the check should go on.
 * @type {(isAnotherDelivery: boolean) => Promise<boolean>}
 */
async function confirmOwner(isAnotherDelivery) {
  const owner = draft.owner.trim();
  if (draft.ownerUsed) {
    if (!owner || !isAnotherDelivery) return true;
    const answer = await ask(say("owner.left", owner), say("owner.keep"), say("owner.drop"));
    if (answer === 1) changeDraft({ owner: "" });
    return answer >= 0;
  }
  const odd = owner.split(/[\s,;]+/).find((number) => /^\d+$/.test(number) && ![10, 12].includes(number.length));
  if (!odd) return true;
  const answer = await ask(say("owner.odd", odd, odd.length), say("owner.correct"), say("owner.keep"));
  if (answer === 0) focus("owner");
  return answer === 1;
}

/** Starts a check with the form's options, and resolves to its id. @type {(source: object, query?: object) => Promise<string>} */
async function submit(source, query = {}) {
  const options = {
    account: state.account,
    owner: draft.owner.trim(),
    open_boxes: draft.openBoxes,
    no_track: draft.noTrack,
  };
  const id = await startCheck(source, { ...options, ...query });
  changeDraft({ ownerUsed: true, column: "", columnFor: null });
  return id;
}

/** Returns the column for a file, or for the list if there is none. One that was given for something else is dropped. @param {?File} file */
function columnFor(file) {
  if (draft.columnFor && draft.columnFor !== file) draft.column = "";
  draft.columnFor = draft.column ? file : null;
  return draft.column;
}

/** @type {(file: File, isAnotherDelivery: boolean, query?: object) => Promise<void>} */
async function checkFile(file, isAnotherDelivery, query = {}) {
  if (!(await confirmOwner(isAnotherDelivery))) return;
  go("#check", { stay: true }); // An earlier result must not pass for this file's.
  const { data } = state.screen;
  data.unreadFile = file;
  const id = await submit(file, { ...query, column: columnFor(file) });
  draft.upload = { file, id };
  go(link("check", id), { replace: true });
}

/** @param {File} file */
const takeFile = async (file) => checkFile(await copyOf(file), true);

async function checkList() {
  const { text } = draft;
  if (!text) throw new Error(say("check.nothing"));
  const lines = draftLines();
  const before = new Set(draft.checked?.text.split("\n"));
  const isAnotherDelivery = Boolean(draft.upload) || !text.split("\n", 2).some((line) => before.has(line));
  if (!(await confirmOwner(isAnotherDelivery))) return;
  // Each line is one code, whatever it holds. Only cells that were copied from a spreadsheet are read as a table.
  const isTable = lines.some((line) => line.trim().includes("\t"));
  const id = await (isTable
    ? submit(new Blob([lines.join("\n")]), { column: columnFor(null) })
    : submit({ codes: lines }));
  changeDraft({ checked: { id, text }, upload: null });
  go(link("check", id));
}

/** Checks again what the shown check was made from. The server has its lines, but not the file's other columns. */
async function checkShown() {
  const { argument: id, data } = state.screen;
  if (draft.column) {
    if (draft.upload?.id !== id) throw new Error(say("check.file_gone"));
    return checkFile(draft.upload.file, false);
  }
  const { check } = data.result ?? {};
  if (!check) throw new Error(say("check.not_shown"));
  if (!(await confirmOwner(false))) return;
  const again = await submit(
    { again: id },
    {
      account: check.account ?? state.account,
      from: check.from,
      ref: check.ref,
      open_boxes: draft.openBoxes || check.open_boxes,
      no_track: draft.noTrack || check.no_track,
    },
  );
  if (draft.upload?.id === id) draft.upload.id = again;
  go(link("check", again));
}

const checkSubject = () =>
  ({ list: checkList, check: checkShown, file: () => checkFile(state.screen.data.unreadFile, false) })[subject()]();

/** @param {InputEvent} event */
function editList(event) {
  const before = draft.text;
  readBox(event);
  if (draft.text === before) return;
  state.screen.data.unreadFile = null;
  if (subject() === "check") go("#check", { stay: true });
}

/** The buttons that change a line of the list. @type {(item: object) => Child} */
function lineButtons(item) {
  const change = (act) => async () => {
    const number = currentNumber(item.line);
    if (number === 0) throw new Error(say("check.line_gone"));
    await act(number);
  };
  const remove = change(async (number) => {
    removeDraftLine(number);
    await (draft.text ? checkList() : go("#check"));
  });
  return (
    !item.box && [
      h("button.slim.replace", { onclick: change(selectDraftLine) }, say("check.replace")),
      h("button.slim.remove", { onclick: remove }, say("check.remove")),
    ]
  );
}

function box() {
  const onkeydown = (event) => event.ctrlKey && event.key === "Enter" && event.target.form.requestSubmit();
  const props = { id: "codes", rows: 4, wrap: "off", ...scanProps, value: draft.typed, oninput: editList, onkeydown };
  return h("label", {}, h("span", {}, say("check.paste")), h("textarea", props));
}

/** @type {(data: object) => Child} */
function form({ unreadFile }) {
  const isOfList = subject() === "list";
  const setOwner = (event) => changeDraft({ owner: event.target.value, ownerUsed: false });
  const setColumn = (event) => Object.assign(draft, { column: event.target.value, columnFor: null });
  const owner = { id: "owner", ...bound(draft, "owner"), oninput: setOwner, placeholder: say("check.owner_hint") };
  const column = {
    id: "column",
    ...bound(draft, "column"),
    oninput: setColumn,
    maxlength: 200,
    placeholder: say("check.column_hint"),
  };
  const trySample = async () => checkFile(await sampleFile(), true, { receiving: true }); // Its seller may be our own company.
  return h(
    "form.card",
    { onsubmit: checkSubject },
    h("div.halves", {}, dropZone("file", unreadFile?.name ?? say("check.drop"), takeFile), box()),
    h(
      "div.row",
      {},
      field(say("check.owner"), owner),
      field(say("check.column"), column, "narrow"),
      h("button.primary", { id: "check-go" }, say(isOfList ? "check.go" : "check.again")),
      !isOfList &&
        draft.text &&
        h("button", { id: "check-list", type: "button", onclick: checkList }, say("check.go_list")),
    ),
    h(
      "p.row",
      {},
      checkbox(say("check.open_boxes"), "open-boxes", Boolean(draft.openBoxes), (on) => (draft.openBoxes = on)),
      checkbox(say("check.no_track"), "no-track", Boolean(draft.noTrack), (on) => (draft.noTrack = on)),
      settings.hasSample && [
        h("button.slim", { id: "sample", type: "button", onclick: trySample }, say("check.sample")),
        h("a", { href: "sample.xml", download: true }, say("check.sample_file")),
      ],
    ),
  );
}

/** @type {import("./main.js").Screen} */
export const checkScreen = {
  takeFile,

  async open({ argument: id, params, data }) {
    if (!id) return void (data.recent = await readRecent(20));
    const isNew = !data.result && history.state === null;
    await readResult(id, params, data);
    const isOwnerLeftOver = draft.ownerUsed || !draft.owner;
    if (subject() === "check" && isOwnerLeftOver)
      changeDraft({ owner: data.result.check.owner ?? "", ownerUsed: true });
    drawNow();
    if (isNew) document.querySelector("#check-result .conclusion").scrollIntoView({ block: "nearest" });
  },

  view({ argument: id, params, data }) {
    const isOfList = id && subject() === "list";
    return [
      h("h1", {}, say("check.heading")),
      form(data),
      isOfList && draft.checked.text !== draft.text && h("p.notice.warn", { id: "check-stale" }, say("check.stale")),
      h(
        "div",
        { id: "check-result" },
        checkProgress(data) ||
          (id ? resultCards(data, params, isOfList && lineButtons) : recentChecks("check", data.recent)),
      ),
    ];
  },
};
