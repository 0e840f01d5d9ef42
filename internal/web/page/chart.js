// The chart of open alarms by day.

import { card, fold, small, table } from "./parts.js";
import { h } from "./render.js";
import { dayText, number, say } from "./words.js";

/** @type {(days: object[]) => import("./render.js").Child} */
export function alarmChart(days) {
  const most = Math.max(...days.map((day) => day.open));
  if (most === 0 && !days.some((day) => day.opened > 0)) return null;
  const unfitOf = (day) => day.reasons.sold_unfit ?? 0;
  const peak = days.findLast((day) => day.open === most);
  const part = (name, count) => count > 0 && h(name, { style: { height: `${(100 * count) / most}%` } });
  const bar = (day) =>
    h(
      "div",
      { title: `${dayText(day.day)}: ${number(day.open)}` },
      (day === peak || day === days.at(-1)) && h("span", {}, number(day.open)),
      part("i", day.open - unfitOf(day)),
      part("i.unfit", unfitOf(day)),
    );
  const shortDay = ({ day }) => h("span", {}, dayText(day, { day: "numeric", month: "short" }));
  const titles = [
    say("run.day"),
    say("chart.open"),
    say("reason.sold_unfit"),
    say("chart.opened"),
    say("chart.closed"),
  ];
  const cellsOf = (day) => [dayText(day.day), ...[day.open, unfitOf(day), day.opened, day.closed].map(number)];
  return card(
    say("chart.title"),
    { id: "stock-chart" },
    h("div.bars", { role: "img", "aria-label": say("chart.label", days.at(-1).open, most) }, days.map(bar)),
    h("div.axis", {}, [days[0], days[days.length >> 1], days.at(-1)].map(shortDay)),
    small(say("chart.hint")),
    fold("days", say("chart.table"), () => table(titles, days.toReversed(), cellsOf)),
  );
}
