// Opening the document that is to be received or shipped.

import { go, link } from "./address.js";
import { copyOf, get } from "./api.js";
import { checkName, checkProgress, pathOf, readRecent, recentChecks, sampleFile, startCheck } from "./checks.js";
import { bound, card, dropZone, field } from "./parts.js";
import { placeField, readPlaces } from "./places.js";
import { focus, h } from "./render.js";
import { settings, state } from "./state.js";
import { say } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** With the parameter `check`, the shipment is of that check's document. @type {(screen: typeof state.screen) => Promise<void>} */
export async function openStart({ view, params, data }) {
  if (params.check) data.source = { again: params.check, name: checkName(await get(pathOf(params.check))) };
  const isIncoming = (check) => !check.outgoing && (check.name || check.delivery || check.matched);
  data.recent = (await readRecent(50)).filter((check) =>
    view === "ship" ? check.from : !check.from && isIncoming(check),
  );
  if (view !== "ship") return;
  await readPlaces(data);
  if (data.places.length === 1) data.place ??= data.places[0].place;
}

async function startShipment() {
  const { source, place, buyer } = state.screen.data;
  if (!source) throw new Error(say("ship.no_file"));
  go(link("ship", await startCheck(source, { account: state.account, from: place, to: buyer?.trim() })));
}

/** @param {File} chosen */
export async function takeDocument(chosen) {
  const file = await copyOf(chosen);
  if (state.screen.view === "receive") {
    return go(link("receive", await startCheck(file, { account: state.account, open_boxes: true, receiving: true })));
  }
  if (state.screen.argument) go("#ship");
  const { data } = state.screen;
  data.source = file;
  if (data.place?.trim()) await startShipment();
  else focus("ship-from");
}

/** @type {(data: object) => Child} */
const shipmentForm = (data) =>
  h(
    "form.card",
    { onsubmit: startShipment },
    h(
      "div.row.fields",
      {},
      placeField("ship-from", say("ship.from"), data),
      field(say("ship.to"), {
        id: "ship-to",
        inputmode: "numeric",
        placeholder: say("ship.to_hint"),
        ...bound(data, "buyer"),
      }),
    ),
    dropZone("document", data.source?.name ?? say("receive.drop"), takeDocument),
    data.source && h("p", {}, h("button.primary", { id: "ship-open" }, say("ship.open"))),
  );

function receiptForm() {
  const trySample = async () => takeDocument(await sampleFile());
  return card(
    null,
    {},
    dropZone("document", say("receive.drop"), takeDocument),
    settings.hasSample && h("p", {}, h("button", { id: "receive-sample", onclick: trySample }, say("check.sample"))),
  );
}

/** @type {(screen: typeof state.screen) => Child} */
export const startView = ({ view, data }) => [
  h("h1", {}, say("receive.heading")),
  view === "ship" ? shipmentForm(data) : receiptForm(),
  checkProgress(data) || recentChecks(view, data.recent),
];
