// The list of codes and the owner that the user has entered. They outlast a reload, without crypto tails.

import { $ } from "./dom.js";
import { scannedText, withoutTail } from "./scanner.js";

/** @type {{text: string, owner: string, checked?: {id: string, text: string}, ownerUsed?: boolean}} */
export const draft = JSON.parse(sessionStorage.getItem("draft")) ?? { text: "", owner: "" };

/** The lines that are not empty. @type {() => string[]} */
export const draftLines = () =>
  scannedText($("codes"))
    .split("\n")
    .filter((line) => line.trim());

/** Reads the form, and keeps it together with the changes. @param {object} changes */
export function saveDraft(changes = {}) {
  const text = draftLines()
    .map((line) => line.split("\t").map(withoutTail).join("\t"))
    .join("\n");
  Object.assign(draft, { text, owner: $("owner").value }, changes);
  try {
    sessionStorage.setItem("draft", JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem("draft"); // The list is too long for the browser. An older one must not come back in its place.
  }
}

/** Puts the lines in the box. The next scan starts a line of its own. @param {string[]} lines */
export function setDraftLines(lines) {
  $("codes").value = lines.map((line) => `${line.replaceAll("\x1d", "\u241d")}\n`).join("");
  saveDraft();
}

/** Selects a line, so that the next scan replaces it. @param {number} number from 1 */
export function selectDraftLine(number) {
  setDraftLines(draftLines());
  const lines = $("codes").value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  $("codes").focus();
  $("codes").setSelectionRange(start, start + lines[number - 1].length);
  $("codes").scrollTop = ($("codes").scrollHeight * (number - 1)) / lines.length;
}

$("owner").value = draft.owner;
setDraftLines(draft.text ? draft.text.split("\n") : []);
$("codes").addEventListener("input", () => saveDraft());
$("owner").addEventListener("input", () => saveDraft({ ownerUsed: false }));
