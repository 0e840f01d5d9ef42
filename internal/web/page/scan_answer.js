// The answer to a scan: large type and a sound.

import { $, fill, h } from "./dom.js";
import { play } from "./sounds.js";
import { capitalized, messageText, reasonsText, say } from "./words.js";

const worstFirst = ["bad", "unknown", "warn", "repeated", "ok"];

/** @type {(scan: object) => string} */
const kindOf = (scan) =>
  scan.repeated && ["ok", "warn"].includes(scan.verdict) ? "repeated" : (scan.verdict ?? "unknown");

/** Returns the most serious of the scans that were answered together. @type {(scans: object[]) => object} */
export const worstScan = (scans) =>
  scans.toReversed().toSorted((a, b) => worstFirst.indexOf(kindOf(a)) - worstFirst.indexOf(kindOf(b)))[0];

/** @type {(scan: object) => string} */
export function scanTitle(scan) {
  if (!scan.verdict || (scan.checking && scan.verdict === "unknown")) return say("scan.checking");
  if (scan.reasons.includes("unreadable")) return say("scan.unreadable");
  if (scan.reasons.includes("extra")) return say(scan.items > 1 ? "scan.extra_inside" : "scan.extra");
  return say(kindOf(scan) === "repeated" ? "scan.repeated" : `verdict.${scan.verdict}`);
}

/** @type {(scan: object) => string} */
export const scanReasons = (scan) =>
  capitalized(messageText(scan.message)) || reasonsText(scan.reasons.filter((reason) => reason !== "extra"));

/** @type {(kind: string, title: string, ...lines: import("./dom.js").Child[]) => void} */
export function showAnswer(kind, title, ...lines) {
  fill(
    $("scan-answer"),
    h(`div.${kind}`, {}, h("strong", {}, title), ...lines.map((line) => line && h("p", {}, line))),
  );
}

/** @type {(scan: object, progress: ?string, withSound: boolean) => void} */
export function showScan(scan, progress, withSound) {
  const what = [scan.product, scan.items > 1 && say("scan.items", scan.items)].filter(Boolean).join(" · ");
  showAnswer(kindOf(scan), scanTitle(scan), scanReasons(scan), progress || what, h("span.code", {}, scan.cis));
  if (withSound) play(kindOf(scan));
}
