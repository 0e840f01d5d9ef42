// What stands around every screen: the tabs, the account, the notices and the dialogs.

import { refresh, setFilter } from "./address.js";
import { dialogs } from "./dialogs.js";
import { dockNotices } from "./dock_notices.js";
import { choice, forAdministrator, notice } from "./parts.js";
import { h } from "./render.js";
import { settings, state } from "./state.js";
import { lang, say, switchLanguage } from "./words.js";

/** @typedef {import("./render.js").Child} Child */

/** A tab links to where the user last was on its screen. The current one links to the screen's start. @type {(view: string) => Child} */
function tab(view) {
  const isCurrent = view === state.screen.view;
  const href = (!isCurrent && sessionStorage.getItem(`last ${view}`)) || `#${view}`;
  return h("a", { href, "aria-current": isCurrent && "page" }, say(`tab.${view}`));
}

/** @param {string} account */
function chooseAccount(account) {
  state.account = account;
  localStorage.setItem("account", account);
  setFilter(state.screen.params.account ? { account: "", place: "" } : {});
}

function accountChoice() {
  const choices = state.accounts.map((name) => [name, name]);
  if (choices.length > 1) choices.unshift(["", say("account.none")]);
  return choice(say("account.label"), "account", state.account, choices, chooseAccount);
}

function forgetKey() {
  sessionStorage.clear();
  location.reload();
}

/** @type {(views: string[]) => Child} */
const header = (views) =>
  h(
    "header",
    {},
    h("span.brand", {}, h("img", { src: "page/icon.svg", alt: "", width: 24, height: 24 }), "sverka"),
    h("nav", {}, views.map(tab)),
    h(
      "span.tools",
      {},
      state.accounts && accountChoice(),
      sessionStorage.getItem("key") && h("button.link", { id: "forget-key", onclick: forgetKey }, say("key.forget")),
      h(
        "button.link",
        { id: "language", lang: lang === "ru" ? "en" : "ru", onclick: switchLanguage },
        lang === "ru" ? "English" : "Русский",
      ),
    ),
  );

/** These stay in sight however far the page is scrolled. */
function alerts() {
  const { error, trouble } = state;
  const mayPass = error?.status >= 500 || error?.status === 401;
  return h(
    "div.alerts",
    { role: "alert" },
    trouble && h("div.notice.warn", { id: "trouble" }, `${trouble.message} ${say("trouble.retrying")}`),
    error &&
      h(
        "div.notice.bad.row",
        { id: "error" },
        h("div.grow.name", {}, error.message, forAdministrator("error", error.detail)),
        mayPass && h("button.slim", { id: "reread", onclick: refresh }, say("trouble.reread")),
        h("button.slim", { onclick: () => (state.error = null) }, say("close")),
      ),
  );
}

/** @type {(views: string[], screen: Child) => import("./render.js").Description} */
export const frame = (views, screen) =>
  h(
    "div",
    {},
    header(views),
    h(
      "main",
      {},
      settings.hasSample && notice("warn", say("simulated")),
      alerts(),
      dockNotices(),
      h("section", { id: `view-${state.screen.view}` }, screen),
    ),
    dialogs(),
  );
