// The daily run: its progress, past runs, errors, and the pause.

import { account } from "./account.js";
import { download, get, post } from "./api.js";
import { $, action, codeLink, definitionList, fill, h, loading, showError, table } from "./dom.js";
import { translateError, day, duration, lang, dateTime, number, say } from "./words.js";

const refreshInterval = 2000;
const lanes = 2;
const maxBars = 30;

/** What each part was last drawn from. Drawing it again would take the keyboard's focus away. @type {Map<string, string>} */
const drawn = new Map();

/** @type {<T>(id: string, data: T, render: (data: T) => import("./dom.js").Child[]) => void} */
function draw(id, data, render) {
  const text = JSON.stringify(data);
  if (drawn.get(id) !== text) fill($(id), ...render(data));
  drawn.set(id, text);
}

async function refresh() {
  const [status, runs, errors] = await Promise.all(["status", "runs", "errors"].map((path) => get(path, { account: account() })));
  const accounts = status.accounts?.length ?? 1;
  draw("run-now", status, accounts > 1 ? accountTable : currentRun);
  draw("run-past", runs.items.filter((run) => run.ended_at).slice(0, maxBars).reverse(), chart);
  draw("run-errors", errors.items, errorTable);
  $("pause").hidden = status.pauses.length === lanes * accounts;
  $("resume").hidden = status.pauses.length === 0;
}

/** @type {(argument: string, signal: AbortSignal) => Promise<void>} */
export async function showRun(_, signal) {
  if (drawn.size === 0) fill($("run-now"), loading());
  for (let failed = false; !signal.aborted; await new Promise((resolve) => setTimeout(resolve, refreshInterval))) {
    try {
      await refresh();
      if (failed) showError(null);
      failed = false;
    } catch (error) {
      if (error.status === 401) throw error;
      if (!signal.aborted) showError(error);
      failed = true;
    }
  }
}

/** @type {(run?: object) => string} */
const runTitle = (run) =>
  !run ? say("run.none") : !run.ended_at ? say("run.open", dateTime(run.started_at)) : run.complete ? say("run.done", dateTime(run.ended_at)) : say("run.overtaken");

/** @type {(work: {missing?: boolean, bottleneck: object}) => string} */
const limitText = ({ missing, bottleneck }) =>
  missing ? say("account.missing") : lang === "en" ? bottleneck.advice.replaceAll("`", "") : say(`limit.${bottleneck.cause}`);

/** @param {object} status */
function accountTable({ accounts }) {
  return [
    table([say("account.label"), say("run.heading"), say("run.waiting"), say("run.limit")],
      accounts.map((work) => [work.account, work.run ? runTitle(work.run) : say("none"), number(work.backlog.new.codes), limitText(work)])),
  ];
}

/** @param {object} status */
function currentRun(status) {
  const { run, pauses, backlog, next_run_at } = status;
  const open = run && !run.ended_at;
  const done = run && run.checked + run.failed;
  const total = run && done + run.left;
  const late = run?.eta && new Date(run.eta) > new Date(run.deadline);
  return [
    h("h2", {}, runTitle(run)),
    ...pauses.map((pause) => h("p.notice.warn", {}, [say("run.paused", pause.lane, pause.by), pause.reason].filter(Boolean).join(". "))),
    run && h("label", {}, say("check.progress", done, total), h("progress", { max: Math.max(1, total), value: done })),
    definitionList([
      [say("run.eta"), run?.eta && (late ? h("mark", {}, `${dateTime(run.eta)}, ${say("run.late")}`) : dateTime(run.eta))],
      [say("run.deadline"), open && dateTime(run.deadline)],
      [say("run.next"), !open && next_run_at && dateTime(next_run_at)],
      [say("run.changed"), run && number(run.changed)],
      [say("run.failed"), run && number(run.failed)],
      [say("run.waiting"), number(backlog.new.codes)],
    ]),
    definitionList([[say("run.limit"), limitText(status.accounts?.[0] ?? status)]]),
  ];
}

/** @param {object[]} runs */
function chart(runs) {
  if (runs.length === 0) return [h("p.quiet", {}, say("run.past_none"))];
  const seconds = (run) => (new Date(run.ended_at) - new Date(run.started_at)) / 1000;
  const maxSeconds = Math.max(...runs.map(seconds), 0.001);
  const bars = runs.map((run) => {
    const missed = run.met_window === false;
    const title = (run.account ? `${run.account}, ` : "") + say("run.bar", dateTime(run.started_at), duration(seconds(run)), run.checked, run.changed) + (missed ? `; ${say("run.missed")}` : "");
    const bar = h(missed ? "i.missed" : "i");
    bar.style.height = `${(7 * seconds(run)) / maxSeconds}rem`;
    return h("li", { title, ariaLabel: title }, h("small", {}, duration(seconds(run)), missed && " !"), bar, h("small", {}, day(run.started_at)));
  });
  return [h("ol.chart", { tabIndex: 0 }, ...bars), h("small", {}, say("run.past_hint"))];
}

/** @param {object[]} groups */
function errorTable(groups) {
  if (groups.length === 0) return [h("p.quiet", {}, say("run.errors_none"))];
  return [
    table([say("run.cause"), say("codes"), say("run.example"), ""], groups.map((group) => [
      h("div", {}, group.account && `${group.account}: `, group.cause, h("small", {}, translateError(group.detail))),
      number(group.codes),
      codeLink(group.example),
      h("button.retry", { onclick: postAction("errors/retry", { cause: group.cause, account: group.account }) }, say("run.retry")),
    ])),
  ];
}

/** @type {(path: string, body: object, focusNext?: string) => (event: Event) => void} */
const postAction = (path, body, focusNext) =>
  action(async () => {
    await post(path, { account: account() || undefined, ...body });
    await refresh();
    if (focusNext) $(focusNext).focus();
  });

$("pause").onclick = postAction("pause", {}, "resume");
$("resume").onclick = postAction("resume", {}, "pause");
$("day-report").onclick = action(() => download("report", { lang, account: account() }));
$("account")?.addEventListener("change", action(async () => $("view-run").hidden || refresh()));
