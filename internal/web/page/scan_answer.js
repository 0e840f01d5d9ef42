// What a scan means, in words, in colour and in sound.

import { codeText, named, small } from "./parts.js";
import { h } from "./render.js";
import { capitalized, messageText, reasonsText, say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

const worstFirst = ["bad", "unknown", "warn", "repeated", "ok"];

/** Whether the goods may not be taken, by a verdict that will not change by itself. @type {(scan: object) => boolean} */
export const isRefusal = (scan) => scan.verdict === "bad" || (scan.verdict === "unknown" && !scan.checking);

/** The scan's colour and sound. @type {(scan: object) => string} */
export function kindOf(scan) {
  if (isRefusal(scan)) return "bad";
  return scan.repeated && ["ok", "warn"].includes(scan.verdict) ? "repeated" : (scan.verdict ?? "unknown");
}

/** Returns the most serious of the scans that were answered together, and of those the last. @type {(scans: object[]) => object} */
export const worstScan = (scans) =>
  scans.toReversed().toSorted((a, b) => worstFirst.indexOf(kindOf(a)) - worstFirst.indexOf(kindOf(b)))[0];

/** @type {(scan: object) => boolean} */
const isBlindBox = (scan) => scan.verdict === "unknown" && scan.reasons.includes("contents_unknown");

/** Whether it is a box that holds goods which may be taken. @type {(scan: object) => boolean} */
export const mustBeOpened = (scan) => isRefusal(scan) && (scan.faulty ? scan.faulty < scan.items : isBlindBox(scan));

/** @type {(scan: object) => string} */
export function scanTitle(scan) {
  if (!scan.verdict || (scan.checking && scan.verdict === "unknown")) return say("scan.checking");
  if (scan.reasons.includes("unreadable")) return say("scan.unreadable");
  if (mustBeOpened(scan)) return say("scan.open_box");
  if (scan.reasons.includes("extra")) return say(scan.items > 1 ? "scan.extra_inside" : "scan.extra");
  return say(kindOf(scan) === "repeated" ? "scan.repeated" : `verdict.${scan.verdict}`);
}

/** @type {(scan: object) => string} */
export function scanReasons(scan) {
  const detail = messageText(scan.message);
  if (scan.reasons.includes("unreadable") || scan.reasons.includes("not_checked")) return capitalized(detail);
  if (scan.faulty && mustBeOpened(scan)) return say("scan.faulty", scan.faulty, scan.items);
  return [reasonsText(scan.reasons.filter((reason) => reason !== "extra")), detail].filter(Boolean).join(": ");
}

/** Says which items of a box are bad, and what to do with it. @type {(scan: object, atMost: number) => Child} */
export function boxFaults(scan, atMost) {
  if (!mustBeOpened(scan)) return null;
  const { faults = [], faulty = 0 } = scan;
  const shown = faults.slice(0, atMost);
  const row = ({ cis, product, reasons }) =>
    h("li", {}, codeText(cis), " — ", reasonsText(reasons), small(named(product)));
  return [
    faulty > 0 &&
      h(
        "ul.faults",
        {},
        shown.map(row),
        faulty > shown.length && h("li", {}, say("scan.more_faults", faulty - shown.length)),
      ),
    h("p", {}, say(faulty > 0 ? "scan.open_advice" : "scan.blind_advice")),
  ];
}
