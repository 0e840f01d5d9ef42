// Receiving a delivery: scans against its document.

import { account } from "./account.js";
import { go, link } from "./address.js";
import { download, get, post } from "./api.js";
import { awaitCheck, recentChecks, sampleFile } from "./checks.js";
import { $, action, fill, h, pagedTable, showError, sleep, table } from "./dom.js";
import { Outbox } from "./outbox.js";
import { scanReasons, scanTitle, showAnswer, showScan, worstScan } from "./scan_answer.js";
import { scannedText } from "./scanner.js";
import { play } from "./sounds.js";
import { offerPlaces, placeName } from "./stock.js";
import { context, documentName } from "./verdicts.js";
import { lang, messageText, number, say } from "./words.js";

const latestShown = 5;

/** @type {(state: object) => boolean} */
const awaitsRegistry = ({ state, latest }) => state === "running" || latest.some((scan) => scan.checking);

/** The number of items to scan on a line of goods. @type {(line: object) => number} */
const itemsOf = ({ found, uncoded = [] }) => uncoded.reduce((sum, { gtin, items }) => sum + (gtin ? items : 0), found);

/** @type {Map<string, Outbox>} An outbox goes on sending when the user leaves its screen. */
const outboxes = new Map();

/** The delivery on the screen. @type {?Delivery} */
let current = null;

class Delivery {
  goods = [];
  /** The cells that show how much of each line of goods is scanned, by the line's index. */
  cells = new Map();
  /** The scan whose answer is on the screen, and the server's last reply. */
  shown = null;
  state = null;
  isPolling = false;

  /** @type {(id: string, signal: AbortSignal)} */
  constructor(id, signal) {
    Object.assign(this, { id, signal, path: `checks/${encodeURIComponent(id)}` });
    const whenShown =
      (act) =>
      (...args) =>
        current?.id === id && act(...args);
    const listener = {
      onReply: whenShown((reply) => current.update(reply)),
      onFailure: whenShown((error, isFinal) => current.failed(error, isFinal)),
    };
    if (!outboxes.has(id)) outboxes.set(id, new Outbox(id, listener));
    this.outbox = outboxes.get(id);
  }

  async open() {
    for (const part of ["receive-title", "scan-progress", "scan-latest", "scan-goods", "put-result"]) fill($(part));
    $("receive-result").href = link("check", this.id);
    showAnswer("unknown", say("scan.ready"), say("scan.ready_hint"));
    this.showUnsent();
    this.outbox.send();
    const check = await awaitCheck(this.id, $("scan-progress"), this.signal);
    this.goods = (await get(`${this.path}/goods`, {}, this.signal)).items;
    const [first] = this.goods;
    fill($("receive-title"), `${say("tab.receive")}: ${first ? documentName(first) : (check.name ?? "")}`);
    const titles = [say("line"), say("product"), say("goods.declared"), say("goods.scanned")];
    const lines = first && (await pagedTable(titles, this.goods.entries(), ([i, line]) => this.goodsRow(i, line)));
    fill(
      $("scan-goods"),
      h("div.card", {}, h("h2", {}, say(first ? "goods" : "file")), ...context(check, this.goods), lines),
    );
    this.update(await get(`${this.path}/scans`, {}, this.signal));
    offerPlaces();
  }

  /** @type {(index: number, line: object) => import("./dom.js").Child[]} */
  goodsRow(index, line) {
    if (itemsOf(line) > 0 || line.counts.bad + line.counts.unknown > 0) this.cells.set(index, h("span"));
    this.drawCell(index);
    return [String(line.line), line.name, line.declared, this.cells.get(index) ?? say("receive.count_by_hand")];
  }

  /** @param {number} index */
  drawCell(index) {
    const cell = this.cells.get(index);
    const scanned = this.state?.scanned_by_goods[index] ?? 0;
    const line = this.goods[index];
    const items = itemsOf(line);
    const isComplete = items > 0 && scanned === items;
    const verdict = line.by_quantity ? "" : line.verdict; // The scans decide it.
    const text = say("of", scanned, items) + (isComplete ? " ✓" : "");
    if (cell && cell.textContent !== text)
      Object.assign(cell, { className: isComplete ? `badge ${verdict}` : "", textContent: text });
  }

  /** Draws a reply of the server. @param {object} state */
  update(state) {
    this.state = state;
    const { scanned, listed, missing, extra } = state.matched;
    fill(
      $("scan-progress"),
      h(
        "label",
        {},
        say("receive.summary", scanned, listed, missing, extra),
        h("progress", { max: Math.max(1, listed), value: scanned }),
      ),
    );
    for (const index of this.cells.keys()) this.drawCell(index);
    fill(
      $("scan-latest"),
      state.latest.length > 0 &&
        h(
          "div.card",
          {},
          h("h2", {}, say("receive.latest")),
          table(
            [say("code"), say("verdict"), ""],
            state.latest.slice(0, latestShown).map((scan) => this.latestRow(scan)),
          ),
        ),
    );
    this.showUnsent();
    this.answer(state);
    if (awaitsRegistry(state)) this.poll();
  }

  /**
   * Shows the answer to new scans, or updates the one on the screen when the registry has answered.
   * @param {object} state
   */
  answer({ answers, latest, scanned_by_goods }) {
    const before = this.shown;
    const scan = answers ? worstScan(answers) : before?.checking && latest.find(({ cis }) => cis === before.cis);
    if (!scan) return;
    const line = this.goods[scan.goods - 1];
    this.shown = scan;
    const progress = line && `${line.name}: ${say("of", scanned_by_goods[scan.goods - 1], itemsOf(line))}`;
    showScan(scan, progress, Boolean(answers) || scan.verdict !== before.verdict);
  }

  /** Waits for the registry's answers about the scans that have none yet. */
  async poll() {
    if (this.isPolling) return;
    this.isPolling = true;
    while (awaitsRegistry(this.state) && !this.signal.aborted) {
      if (this.state.state !== "running") await sleep(1000); // The server would answer at once.
      const before = this.state;
      const state = await get(`${this.path}/scans`, { wait: "5s" }, this.signal).catch(() => sleep(1000));
      if (state && this.state === before) this.update(state); // A scan's reply may have overtaken this one.
    }
    this.isPolling = false;
  }

  /** @type {(scan: object) => import("./dom.js").Child[]} */
  latestRow(scan) {
    const undo = action(async () => {
      this.shown = null;
      this.outbox.add(scan.cis, true);
      showAnswer("unknown", say("scan.undone"), h("span.code", {}, scan.cis));
      $("scan").focus();
    });
    return [
      h("div", {}, h("span.code", {}, scan.cis), h("small", {}, scan.product)),
      h(
        "div",
        {},
        h(`span.badge.${scan.verdict ?? "unknown"}`, {}, scanTitle(scan)),
        h("small", {}, scanReasons(scan)),
      ),
      h("button.undo", { onclick: undo }, say("receive.undo")),
    ];
  }

  showUnsent() {
    const unsent = this.outbox.entries.length;
    Object.assign($("scan-unsent"), { hidden: unsent === 0, textContent: say("receive.unsent", unsent) });
  }

  /** @type {(error: Error, isFinal: boolean) => void} */
  failed(error, isFinal) {
    this.showUnsent();
    if (isFinal) showError(error);
    showAnswer(isFinal ? "bad" : "unknown", say(isFinal ? "scan.refused" : "scan.kept"), error.message);
  }

  /** @param {string} text */
  scan(text) {
    const isBehind = !$("scan-unsent").hidden;
    this.outbox.add(text);
    if (isBehind) {
      this.showUnsent();
      play("unknown");
    }
  }

  /** Throws while the result is not final. */
  requireAllSent() {
    if (this.outbox.entries.length > 0) throw new Error(say("receive.unsent", this.outbox.entries.length));
  }
}

/** @type {(address: import("./address.js").Address, signal: AbortSignal) => Promise<void>} */
export async function showReceiving({ argument: id }, signal) {
  current = id ? new Delivery(id, signal) : null;
  if (current) await current.open();
  else fill($("receive-recent"), await recentChecks("receive", signal));
}

/** @param {File} file */
export async function startReceiving(file) {
  $("document").value = "";
  const query = { name: file.name, account: account(), open_boxes: true, receiving: true };
  go(link("receive", (await post("checks", file, query)).id));
}

$("document").onchange = action(async () => $("document").files[0] && startReceiving($("document").files[0]));
$("receive-sample")?.addEventListener(
  "click",
  action(async () => startReceiving(await sampleFile())),
);
$("scan-form").onsubmit = action(async () => {
  const text = scannedText($("scan"));
  $("scan").value = "";
  if (text.trim()) current.scan(text);
});
$("differences").onclick = action(async () => {
  current.requireAllSent();
  await post(`${current.path}/scans`, { codes: [] }); // If nothing was scanned, everything is missing.
  await download(`${current.path}/report`, { differences: true, lang });
});
$("put-form").onsubmit = action(async () => {
  current.requireAllSent();
  await post(`${current.path}/scans`, { codes: [] }); // Only what was scanned goes in, even if that is nothing.
  const place = { place: $("put-place").value, account: account() || undefined };
  const { added, moved, kept, rejections = [] } = await post(`${current.path}/stock`, place);
  fill(
    $("put-result"),
    say("receive.put_done", placeName(place), number(added + moved + kept)),
    ...rejections.map(({ text, message, cause }) => h("small", {}, `${text}: ${messageText(message, cause)}`)),
  );
  $("scan").focus({ preventScroll: true });
});
