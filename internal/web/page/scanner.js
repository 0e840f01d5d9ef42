// A scanner is a fast keyboard that ends each code with Enter.

import { state } from "./state.js";

/** A field cannot show GS, so it shows this character instead. */
const shownGS = "\u241d";

/** The props of a field that takes scans. The screen's first such field gets those that come while the focus is elsewhere. */
export const scanProps = { "data-scans": true, spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

const scanField = () => document.querySelector("[data-scans]");

export const focusScanField = () => scanField()?.focus({ preventScroll: true });

/** @type {(text: string) => string} */
export const scannedText = (text) => text.replaceAll(shownGS, "\x1d");

/** @type {(field: HTMLInputElement | HTMLTextAreaElement, text: string) => void} */
function type(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new InputEvent("input", { inputType: "insertText" }));
}

/** A scanner types GS as Ctrl+] or as F8. @type {(event: KeyboardEvent) => boolean} */
const isGS = ({ key, code, ctrlKey, altKey }) =>
  key === "\x1d" || key === "F8" || (ctrlKey && !altKey && (code === "BracketRight" || key === "]"));

/** Makes room for a scan that comes while the focus is elsewhere. @param {HTMLInputElement | HTMLTextAreaElement} field */
function beginScan(field) {
  field.focus();
  if (!field.matches("textarea")) return field.select();
  field.setSelectionRange(field.value.length, field.value.length);
  if (/[^\n]$/.test(field.value)) type(field, "\n");
}

/**
 * Sends typing to the screen's field for scans, wherever the focus is. On a screen that has none, a digit calls
 * openScreen first.
 * @param {() => void} openScreen
 */
export function catchScans(openScreen) {
  addEventListener("keydown", (event) => {
    const field = event.target;
    if (isGS(event) && field.matches("[data-scans]")) {
      event.preventDefault();
      type(field, shownGS);
    }
    const isTyping = field.matches("textarea, input:not([type=file], [type=checkbox])") || state.keyPrompt;
    if (isTyping || !/^\S$/.test(event.key) || event.ctrlKey || event.metaKey) return;
    state.question?.choose(-1); // The scan must not be lost, and it may change what the question was about.
    if (!scanField() && /\d/.test(event.key)) openScreen();
    if (scanField()) beginScan(scanField());
  });
}
