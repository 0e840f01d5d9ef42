// A scanner is a fast keyboard that ends each code with Enter.

// A field cannot show GS, so it shows this character instead.
const shownGS = "\u241d";

const scanField = () => [...document.querySelectorAll("[data-scans]")].find((field) => field.offsetParent);

export const focusScanField = () => scanField()?.focus({ preventScroll: true });

/**
 * Sends typing to the screen's field for scans, wherever the focus is. On a screen that has none, a digit calls
 * openScreen first.
 * @param {() => void} openScreen
 */
export function catchScans(openScreen) {
  addEventListener("keydown", (event) => {
    const field = event.target;
    // A scanner types GS as Ctrl+] or as F8.
    const isGS =
      event.key === "\x1d" ||
      event.key === "F8" ||
      (event.ctrlKey && !event.altKey && (event.code === "BracketRight" || event.key === "]"));
    if (isGS && field.matches("[data-scans]")) {
      event.preventDefault();
      field.setRangeText(shownGS, field.selectionStart, field.selectionEnd, "end");
    }
    const isBusy =
      field.matches("textarea, input:not([type=file], [type=checkbox])") || document.querySelector("dialog[open]");
    if (isBusy || !/^\S$/.test(event.key) || event.ctrlKey || event.metaKey) return;
    if (!scanField() && /\d/.test(event.key)) openScreen();
    scanField()?.focus();
  });
}

/** @type {(field: HTMLInputElement | HTMLTextAreaElement) => string} */
export const scannedText = (field) => field.value.replaceAll(shownGS, "\x1d");

const serialLengths = [6, 7, 8, 13, 20];
const tail = /^((240\d{4}(\d{6})?)?91.{4}(92.{44}(.{44})?)?|93.{4}|8005\d{6}(93.{4})?)(3103\d{6})?$/;

/**
 * Returns what the browser may keep of a scan: never its crypto tail. It follows the templates of the server's parser.
 * Other text is cut where a tail could begin. It then ends in "…", so that the server calls it unreadable.
 * @type {(text: string) => string}
 */
export function withoutTail(text) {
  const plain = text.replace(/^(\s|\x1d|\][a-z]\d)+/i, "").replace(/^\(01\)(\d{14})\(21\)/, (_, gtin) => `01${gtin}21`);
  const code = plain.split(/\x1d|<gs>|\(9[13]\)/i)[0].trimEnd();
  if (/^01\d{14}21/.test(code)) {
    const serial = code.slice(18);
    const length =
      serialLengths.find((n) => n === serial.length) ?? serialLengths.find((n) => tail.test(serial.slice(n)));
    if (length) return code.slice(0, 18 + length);
  } else if (/^01\d{14}1[13]\d{6}21.{1,20}$/.test(code)) {
    return code; // a box with a date
  } else if (/^\d{14}(.{11}|.{15})$/.test(code)) {
    return code.slice(0, 21); // a pack of cigarettes
  }
  const kept = code.slice(0, 21) + code.slice(21, 38).split(/9[123]/)[0];
  return kept === code ? code : `${kept}…`;
}
