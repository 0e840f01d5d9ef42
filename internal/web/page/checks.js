// What the screens share about checks: waiting for one, and the list of recent ones.

import { account } from "./account.js";
import { link } from "./address.js";
import { get } from "./api.js";
import { badge, fill, h, table } from "./dom.js";
import { dateTime, number, say } from "./words.js";

/** After so many milliseconds with no new verdict, the user is told. */
const slowAfter = 4000;

/**
 * Shows a check's progress in the target, and resolves to the check once it is done.
 * @type {(id: string, target: HTMLElement, signal: AbortSignal) => Promise<object>}
 */
export async function awaitCheck(id, target, signal) {
  for (let wait = "0s", judged = -1, movedAt; ; wait = "1s") {
    const check = await get(`checks/${encodeURIComponent(id)}`, { wait }, signal);
    if (check.state === "done") return check;
    const value = Object.values(check.counts).reduce((a, b) => a + b);
    if (value !== judged) {
      judged = value;
      movedAt = Date.now();
    }
    fill(
      target,
      h(
        "label.card",
        { role: "status" },
        say("check.progress", value, check.lines),
        h("progress", { max: Math.max(1, check.lines), value }),
      ),
      Date.now() - movedAt > slowAfter && h("p.notice.warn", {}, say("check.slow")),
    );
  }
}

/**
 * The list of recent checks, with links into a view.
 * @type {(view: string, signal: AbortSignal) => Promise<?HTMLElement>}
 */
export async function recentChecks(view, signal) {
  const { items } = await get("checks", { account: account(), limit: 20 }, signal);
  const checks = items.filter((check) => view === "check" || check.name || check.delivery);
  return (
    checks.length > 0 &&
    h(
      "div.card.recent",
      {},
      h("h2", {}, say("check.recent")),
      table(
        [say("file"), say("verdict"), say("codes"), say("goods.scanned"), say("checked_at")],
        checks.map((check) => [
          h("a", { href: link(view, check.id) }, check.name || check.ref || say("check.list")),
          badge(check.verdict) || say("check.running"),
          number(check.lines),
          check.matched && say("of", check.matched.scanned, check.matched.listed),
          dateTime(check.created_at),
        ]),
      ),
    )
  );
}

/** @type {() => Promise<File>} */
export const sampleFile = async () => new File([await (await fetch("sample.xml")).blob()], "sample.xml");
