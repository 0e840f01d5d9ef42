// The daily run: its progress, past runs, errors, and the pause.

import { account } from "./account.js";
import { download, get, post } from "./api.js";
import {
  $,
  action,
  codeLink,
  definitionList,
  fill,
  forAdministrator,
  h,
  loading,
  showError,
  sleep,
  table,
} from "./dom.js";
import { capitalized, dateTime, duration, lang, messageText, number, say } from "./words.js";

const refreshInterval = 2000;
const lanes = 2;
const maxRuns = 30;

/**
 * What each part was last drawn from. Drawing it again would take the keyboard's focus away.
 * @type {Map<string, string>}
 */
const drawn = new Map();

/** @type {<T>(id: string, data: T, render: (data: T) => import("./dom.js").Child[]) => void} */
function draw(id, data, render) {
  const text = JSON.stringify(data);
  if (drawn.get(id) !== text) fill($(id), ...render(data));
  drawn.set(id, text);
}

async function refresh() {
  const [status, runs, errors] = await Promise.all(
    ["status", "runs", "errors"].map((path) => get(path, { account: account() })),
  );
  const accounts = status.accounts?.length ?? 1;
  draw("run-now", status, accounts > 1 ? accountTable : currentRun);
  draw("run-past", runs.items.filter((run) => run.ended_at).slice(0, maxRuns), pastRuns);
  draw("run-errors", errors.items, errorTable);
  $("pause").hidden = status.pauses.length === lanes * accounts;
  $("resume").hidden = status.pauses.length === 0;
}

/** @type {(address: object, signal: AbortSignal) => Promise<void>} */
export async function showRun(_, signal) {
  if (drawn.size === 0) fill($("run-now"), loading());
  for (let failed = false; !signal.aborted; await sleep(refreshInterval)) {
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
  !run
    ? say("run.none")
    : !run.ended_at
      ? say("run.open", dateTime(run.started_at))
      : run.complete
        ? say("run.done", dateTime(run.ended_at))
        : say("run.overtaken");

/** @type {(work: {missing?: boolean, bottleneck: object}) => string} */
const limitText = ({ missing, bottleneck }) => say(missing ? "account.missing" : `limit.${bottleneck.cause}`);

/**
 * What has stopped the work, since when, and whether someone must act.
 * @type {(work: object) => import("./dom.js").Child[]}
 */
function stoppages({ account, breaker, pauses }) {
  const notice = (tone, text, detail) =>
    h(`div.notice.${tone}`, {}, account && `${account}: `, text, forAdministrator(detail));
  const pauseNotice = (pause) => {
    const what = say(`lane.${pause.lane}`);
    if (pause.automatic) return notice("bad", say("run.stopped", what, dateTime(pause.since)), pause.reason);
    const end = pause.until ? say("run.paused_until", dateTime(pause.until)) : say("run.paused_for_now");
    return notice(
      "warn",
      [say("run.paused", what, pause.by.replace(/ over HTTP$/, ""), dateTime(pause.since)), pause.reason, end]
        .filter(Boolean)
        .join(". "),
    );
  };
  return [
    breaker.open &&
      notice(
        breaker.needs_action ? "bad" : "warn",
        say("run.outage", dateTime(breaker.since), messageText({ code: `outage.${breaker.kind}` })),
        breaker.cause,
      ),
    ...pauses.map(pauseNotice),
  ];
}

/** @param {object} status */
function accountTable({ accounts }) {
  return [
    ...accounts.flatMap(stoppages),
    table(
      [say("account.label"), say("run.heading"), say("run.waiting"), say("run.limit")],
      accounts.map((work) => [
        work.account,
        work.run ? runTitle(work.run) : say("none"),
        number(work.backlog.new.codes),
        limitText(work),
      ]),
    ),
  ];
}

/** @param {object} status */
function currentRun(status) {
  const { run, backlog, next_run_at } = status;
  const open = run && !run.ended_at;
  const done = run && run.checked + run.failed;
  const total = run && done + run.left;
  const eta = run?.stalled ? null : run?.eta;
  const late = eta && new Date(eta) > new Date(run.deadline);
  return [
    h("h2", {}, runTitle(run)),
    ...stoppages(status),
    run &&
      (total > 0
        ? h("label", {}, say("check.progress", done, total), h("progress", { max: total, value: done }))
        : h("p", {}, say(open ? "run.counting" : "run.nothing_due"))),
    definitionList([
      [say("run.eta"), eta && (late ? h("mark", {}, `${dateTime(eta)}, ${say("run.late")}`) : dateTime(eta))],
      [say("run.deadline"), open && dateTime(run.deadline)],
      [say("run.next"), !open && next_run_at && dateTime(next_run_at)],
      [say("run.changed"), total > 0 && number(run.changed)],
      [say("run.failed"), total > 0 && number(run.failed)],
      [say("run.waiting"), number(backlog.new.codes)],
    ]),
    definitionList([[say("run.limit"), limitText(status.accounts?.[0] ?? status)]]),
  ];
}

/** @param {object[]} runs the newest first */
function pastRuns(runs) {
  if (runs.length === 0) return [h("p.quiet", {}, say("run.past_none"))];
  const seconds = (run) => (new Date(run.ended_at) - new Date(run.started_at)) / 1000;
  const maxSeconds = Math.max(...runs.map(seconds), 0.001);
  const rows = runs.map((run) => {
    const missed = run.met_window === false;
    const bar = h(missed ? "i.missed" : "i");
    bar.style.width = `${(100 * seconds(run)) / maxSeconds}%`;
    const text = say("run.bar", dateTime(run.started_at), duration(seconds(run)), run.checked, run.changed);
    return h("li", {}, run.account && `${run.account}, `, text, missed && h("mark", {}, say("run.missed")), bar);
  });
  return [h("ol.runs", {}, ...rows), h("small", {}, say("run.past_hint"))];
}

/** @param {object[]} groups */
function errorTable(groups) {
  if (groups.length === 0) return [h("p.quiet", {}, say("run.errors_none"))];
  return [
    table(
      [say("run.cause"), say("codes"), say("run.example"), ""],
      groups.map((group) => [
        h(
          "div",
          {},
          group.account && `${group.account}: `,
          capitalized(messageText({ code: `cause.${group.cause}` }, group.cause)),
          forAdministrator(group.detail),
        ),
        number(group.codes),
        codeLink(group.example),
        h(
          "button.retry",
          { onclick: postAction("errors/retry", { cause: group.cause, account: group.account }) },
          say("run.retry"),
        ),
      ]),
    ),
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
$("day").value = new Date().toLocaleDateString("sv"); // The Swedish locale gives YYYY-MM-DD, which the field needs.
$("day-form").onsubmit = action(() => download("report", { lang, account: account(), day: $("day").value }));
