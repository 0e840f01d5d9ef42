// The field that takes a place's name.

import { get } from "./api.js";
import { bound, field } from "./parts.js";
import { h } from "./render.js";
import { state } from "./state.js";

/** @param {{places?: object[]}} data */
export async function readPlaces(data) {
  data.places = (await get("stock", { account: state.account })).items;
}

/**
 * It shows and changes data.place, and suggests the known places. Its title names the chosen company.
 * @type {(id: string, title: string, data: {place?: string, places?: object[]}) => import("./render.js").Child}
 */
export function placeField(id, title, data) {
  const options = (data.places ?? []).map(({ place, account }) => h("option", { value: place }, account));
  return [
    field(state.account ? `${title} (${state.account})` : title, {
      id,
      list: "places",
      required: true,
      ...bound(data, "place"),
    }),
    h("datalist", { id: "places" }, options),
  ];
}
