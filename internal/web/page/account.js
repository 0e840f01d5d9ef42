// The account that the page works for. The choice is offered only where there are several.

import { get } from "./api.js";
import { $, fill, h } from "./dom.js";
import { say } from "./words.js";

/** The chosen account, or "" for none. @type {() => string} */
export const account = () => $("account")?.value ?? "";

/** Lists the accounts that the key may use, and selects the one that was chosen last. */
export async function offerAccounts() {
  const select = $("account");
  if (!select || select.options.length > 0) return;
  const { items } = await get("accounts");
  const last = localStorage.getItem("account");
  fill(
    select,
    items.length > 1 && h("option", { value: "" }, say("account.none")),
    ...items.map((name) => h("option", { value: name, selected: name === last }, name)),
  );
}

$("account")?.addEventListener("change", () => localStorage.setItem("account", account()));
