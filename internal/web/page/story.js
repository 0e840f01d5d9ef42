// A code's story: its states, its moves with their documents, and its discrepancies, the newest first.

import { documentLink } from "./documents.js";
import { card, named, small } from "./parts.js";
import { h } from "./render.js";
import { actorName, dateTime, number, placeName, reasonsText, say, valueName } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** @type {(state: object, field: string) => string} */
export function fieldText(state, field) {
  const value = state[field];
  const values = [value || []].flat();
  if (field === "child") return number(value.length);
  if (field === "expiration_date" || field === "expirations")
    return values.map((date) => (Date.parse(date) ? dateTime(date) : date)).join("; ");
  if (field === "partial_sale_info" && value) {
    return say("field.value.sale", ...[value.sold_unit_count, value.inner_unit_count, value.rest].map((n) => n ?? "?"));
  }
  if (field === "is_tracking") return value === null ? "" : say(`field.value.${value}`);
  return value === true ? say("field.value.true") : values.map((one) => valueName(field, one)).join(", ");
}

/** @type {(step: object, versions: object[]) => Child} */
function stateStep({ lifecycle_num }, versions) {
  const i = versions.findIndex((version) => version.lifecycle_num === lifecycle_num);
  const [version, before] = [versions[i], versions[i - 1]];
  const shown = (state, field) =>
    fieldText(state, field) || say(field === "is_tracking" ? "field.value.absent" : "none");
  const change = (field) => `${say(`field.${field}`)}: ${shown(before, field)} → ${shown(version, field)}`;
  const lines = before ? (version.changed ?? []).map(change) : [say(lifecycle_num > 1 ? "code.purged" : "code.first")];
  return [
    h("strong", {}, say("story.state", valueName("status", version.status))),
    small(say("code.between", dateTime(version.first_seen_at), dateTime(version.updated_at))),
    lines.map((text) => h("div", {}, text)),
  ];
}

/** @type {(step: object) => Child} */
function otherStep(step) {
  const { at, kind, place, reason, document, by, was, note } = step;
  const party = document && (kind === "came" ? "seller" : "buyer");
  const title = reason
    ? say(`story.${kind}`, say(`reason.${reason}`))
    : place
      ? say(`story.${kind}`, placeName(step))
      : say("story.shipped_plain");
  return [
    h("strong", {}, title),
    small([dateTime(at), by && actorName(by), reason && place && placeName(step)].filter(Boolean).join(" · ")),
    document &&
      h(
        "div",
        {},
        `${say("goods.document")}: `,
        documentLink(document),
        document[party] && ` · ${say(`goods.${party}`)}: ${document[party]}`,
      ),
    was?.length > 0 && h("div", {}, `${say("stock.was")}: ${reasonsText(was)}`),
    note && h("div", {}, named(note)),
  ];
}

/** @type {(code: {story: object[], versions: object[]}) => Child} */
export function storyCard({ story, versions }) {
  const entry = (step) => h("li.name", {}, step.kind === "state" ? stateStep(step, versions) : otherStep(step));
  return (
    story.length > 0 &&
    card(say("code.history"), { id: "story" }, h("ol.timeline", { reversed: true }, story.map(entry).reverse()))
  );
}
