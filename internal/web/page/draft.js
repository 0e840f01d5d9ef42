// The form of the screen Check. Its list of codes and its owner outlast a reload, without crypto tails.

import { focus } from "./render.js";
import { scannedText } from "./scanner.js";
import { recall, remember, state } from "./state.js";
import { withoutTail } from "./tails.js";

/**
 * @typedef {object} Draft
 * @property {string} typed The box's text as it stands, with tails.
 * @property {string} text Its lines without tails.
 * @property {string} owner
 * @property {boolean} [ownerUsed] Some check was made with that owner.
 * @property {{id: string, text: string}} [checked] The last check of the list.
 * @property {{file: File, id: string}} [upload] The last file that was read, and its check.
 * @property {string} [column] It is for one file, and is emptied once that is read or another is chosen.
 * @property {File} [columnFor]
 * @property {boolean} [openBoxes]
 * @property {boolean} [noTrack]
 */

/** @type {Draft} */
export const draft = Object.assign(state.draft, { text: "", owner: "" }, recall(sessionStorage, "draft"));
draft.typed = draft.text && `${draft.text}\n`;

const typedLines = () => draft.typed.split("\n").filter((line) => line.trim());

/** The lines that are not empty, as they were scanned. @type {() => string[]} */
export const draftLines = () => typedLines().map(scannedText);

/** @param {Partial<Draft>} changes */
export function changeDraft(changes) {
  Object.assign(draft, changes);
  if ("typed" in changes)
    draft.text = draftLines()
      .map((line) => line.split("\t").map(withoutTail).join("\t"))
      .join("\n");
  const { text, owner, ownerUsed, checked } = draft;
  try {
    remember(sessionStorage, "draft", { text, owner, ownerUsed, checked });
  } catch {
    remember(sessionStorage, "draft", null); // The list is too long for the browser. An older one must not come back in its place.
  }
}

/** Takes the box's text. Pasted text ends its line, so that the next scan is not joined to it. @param {InputEvent} event */
export function readBox({ target: box, inputType = "" }) {
  const isByKeys = /^(insert(Text|CompositionText|LineBreak|Paragraph)|delete|history)/.test(inputType);
  const end = box.selectionEnd;
  const endsALine = end > 0 && box.value[end - 1] !== "\n" && (box.value[end] ?? "\n") === "\n";
  if (!isByKeys && endsALine) box.setRangeText("\n", end, end, "end");
  changeDraft({ typed: box.value });
}

/** @type {(lines: string[]) => void} */
const setLines = (lines) => changeDraft({ typed: lines.map((line) => `${line}\n`).join("") });

/** @param {number} number from 1 */
export const removeDraftLine = (number) => setLines(typedLines().toSpliced(number - 1, 1));

/** Selects a line, so that the next scan replaces it. @param {number} number from 1 */
export function selectDraftLine(number) {
  const lines = typedLines();
  setLines(lines);
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  const box = focus("codes");
  box.scrollIntoView({ block: "nearest" });
  box.setSelectionRange(start, start + lines[number - 1].length);
  box.scrollTop = (box.scrollHeight * (number - 1)) / (lines.length + 1);
}

/** Returns the present number of a line of the checked list, from 1, or 0 if it is gone. @type {(line: number) => number} */
export function currentNumber(line) {
  const wanted = draft.checked.text.split("\n")[line - 1];
  const lines = draft.text.split("\n");
  return lines[line - 1] === wanted ? line : lines.lastIndexOf(wanted) + 1;
}
