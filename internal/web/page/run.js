// The daily run: its progress, past runs, errors, and the pause.

import { download, get, keepReading, post } from "./api.js";
import {
  card,
  codeLink,
  definitionList,
  field,
  forAdministrator,
  loading,
  named,
  progress,
  quiet,
  small,
  table,
} from "./parts.js";
import { h } from "./render.js";
import { state } from "./state.js";
import { stoppages } from "./stoppages.js";
import { capitalized, dateTime, duration, lang, messageText, number, say, today } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

const refreshInterval = 2000;
const lanes = 2;
const maxRuns = 30;

/** @param {object} data */
async function read(data) {
  const [status, runs, errors] = await Promise.all(
    ["status", "runs", "errors"].map((path) => get(path, { account: state.account })),
  );
  Object.assign(data, {
    status,
    runs: runs.items.filter((run) => run.ended_at).slice(0, maxRuns),
    errors: errors.items,
  });
}

/** @type {(path: string, body?: object) => () => Promise<void>} */
const command = (path, body) => async () => {
  const { data, signal } = state.screen;
  await post(path, { account: state.account || undefined, ...body });
  if (!signal.aborted) await read(data);
};

/** @type {(run?: object) => string} */
function runTitle(run) {
  if (!run) return say("run.none");
  if (!run.ended_at) return say("run.open", dateTime(run.started_at));
  return run.complete ? say("run.done", dateTime(run.ended_at)) : say("run.overtaken");
}

/** @type {(work: object) => string} */
function limitText({ missing, bottleneck, load }) {
  if (missing) return say("account.missing");
  return say(bottleneck.cause === "api" && load.unanswered_since ? "limit.breaker" : `limit.${bottleneck.cause}`);
}

/** @type {(status: object) => Child} */
const accountTable = (status) => [
  stoppages(status),
  table([say("account.label"), say("run.heading"), say("run.waiting"), say("run.limit")], status.accounts, (work) => [
    named(work.account),
    work.run ? runTitle(work.run) : say("none"),
    number(work.backlog.new.codes),
    limitText(work),
  ]),
];

/** @type {(status: object) => Child} */
function currentRun(status) {
  const { run, backlog, next_run_at } = status;
  const open = run && !run.ended_at;
  const done = run && run.checked + run.failed;
  const total = run && done + run.left;
  const eta = run?.stalled ? null : run?.eta;
  const late = eta && new Date(eta) > new Date(run.deadline);
  return [
    h("h2", {}, runTitle(run)),
    stoppages(status),
    run &&
      (total > 0
        ? progress(say("check.progress", done, total), done, total)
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

/** The first button is the same element when its job changes, so it keeps the focus. @type {(status: object) => Child} */
function nowCard(status) {
  const accounts = status.accounts?.length ?? 1;
  const commands = [status.pauses.length < lanes * accounts && "pause", status.pauses.length > 0 && "resume"].filter(
    Boolean,
  );
  return card(
    null,
    {},
    h("div", { id: "run-now" }, accounts > 1 ? accountTable(status) : currentRun(status)),
    h(
      "p.row",
      {},
      commands.map((name, key) => h("button", { key, id: name, onclick: command(name) }, say(`run.${name}`))),
    ),
  );
}

/** Until the user picks a day, it is today, also after midnight. @type {(data: object) => Child} */
function reportForm(data) {
  const day = data.day ?? today();
  const input = {
    id: "day",
    type: "date",
    required: true,
    value: day,
    oninput: (event) => (data.day = event.target.value),
  };
  return h(
    "form.card",
    { onsubmit: () => download("report", { lang, account: state.account, day }) },
    h("h2", {}, say("run.report")),
    h(
      "div.row.fields",
      {},
      field(say("run.day"), input, "narrow"),
      h("button", { id: "day-report" }, say("check.xlsx")),
    ),
    small(say("run.report_hint")),
  );
}

/** @param {object[]} runs the newest first */
function pastRuns(runs) {
  if (runs.length === 0) return quiet(say("run.past_none"));
  const seconds = (run) => (new Date(run.ended_at) - new Date(run.started_at)) / 1000;
  const maxSeconds = Math.max(...runs.map(seconds), 0.001);
  const row = (run) => {
    const missed = run.met_window === false;
    const bar = h(missed ? "i.missed" : "i", { style: { width: `${(100 * seconds(run)) / maxSeconds}%` } });
    const text = say("run.bar", dateTime(run.started_at), duration(seconds(run)), run.checked, run.changed);
    return h("li", {}, run.account && `${run.account}, `, text, missed && [" ", h("mark", {}, say("run.missed"))], bar);
  };
  return [h("ol.runs", {}, runs.map(row)), small(say("run.past_hint"))];
}

/** @param {object[]} groups */
function errorTable(groups) {
  if (groups.length === 0) return quiet(say("run.errors_none"));
  const keyOf = ({ account, cause }) => `error ${account} ${cause}`;
  const cellsOf = (group) => {
    const { account, cause } = group;
    return [
      h(
        "div.why",
        {},
        account && `${account}: `,
        capitalized(messageText({ code: `cause.${cause}` }, cause)),
        forAdministrator(keyOf(group), group.detail),
      ),
      number(group.codes),
      codeLink(group.example),
      h("button.slim.retry", { onclick: command("errors/retry", { cause, account }) }, say("run.retry")),
    ];
  };
  return table([say("run.cause"), say("codes"), say("run.example"), ""], groups, cellsOf, keyOf);
}

/** @type {import("./main.js").Screen} */
export const runScreen = {
  async open({ data }) {
    await read(data);
    keepReading(refreshInterval, () => read(data));
  },

  view: ({ data }) => [
    h("h1", {}, say("run.heading")),
    data.status ? nowCard(data.status) : !state.error && loading(),
    reportForm(data),
    data.status && [
      card(say("run.past"), {}, pastRuns(data.runs)),
      card(say("run.errors"), { id: "run-errors" }, errorTable(data.errors)),
    ],
  ],
};
