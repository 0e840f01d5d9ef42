// Shows the screen that the address names.

import { offerAccounts } from "./account.js";
import { address, go, refresh, rememberScroll } from "./address.js";
import { showCheck, startCheck } from "./check.js";
import { showCode } from "./code.js";
import { $, action, showError } from "./dom.js";
import { showReceiving, startReceiving } from "./receive.js";
import { showRun } from "./run.js";
import { catchScans, focusScanField } from "./scanner.js";
import { showStock } from "./stock.js";
import { chooseStockFile } from "./stock_load.js";
import { lang, say, switchLanguage } from "./words.js";

/** Each function resolves when its screen is drawn. The signal is aborted when the user leaves. */
const views = { check: showCheck, receive: showReceiving, stock: showStock, code: showCode, run: showRun };
const takesFile = { receive: startReceiving, stock: chooseStockFile };
let navigation = new AbortController();

/** @type {() => string} */
const currentView = () => (Object.hasOwn(views, address().view) ? address().view : "check");

/** Each tab links to the address where the user last was on its screen. The current tab links to the screen's start. */
function showTabs() {
  const current = currentView();
  sessionStorage.setItem(`last ${current}`, location.hash);
  for (const view of Object.keys(views)) {
    const tab = document.querySelector(`nav a[href^="#${view}"]`);
    tab.ariaCurrent = view === current ? "page" : null;
    tab.href = (view !== current && sessionStorage.getItem(`last ${view}`)) || `#${view}`;
    $(`view-${view}`).hidden = view !== current;
  }
  $("receive-start").hidden = !($("receive-work").hidden = !address().argument);
  document.title = `${say(`tab.${current}`)} · sverka`;
}

async function route() {
  navigation.abort();
  navigation = new AbortController();
  const { signal } = navigation;
  const scroll = history.state?.scroll;
  try {
    showTabs();
    showError(null);
    focusScanField();
    if (scroll === undefined) scrollTo(0, 0);
    await offerAccounts();
    await views[currentView()](address(), signal);
    if (scroll !== undefined) scrollTo(0, scroll);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
}

document.documentElement.lang = lang;
for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
for (const element of document.querySelectorAll("[data-hint]")) element.placeholder = say(element.dataset.hint);
Object.assign(
  $("language"),
  lang === "ru" ? { textContent: "English", lang: "en" } : { textContent: "Русский", lang: "ru" },
  { onclick: switchLanguage },
);
$("forget-key").hidden = !sessionStorage.getItem("key");
$("forget-key").onclick = () => {
  sessionStorage.clear();
  location.reload();
};
$("account")?.addEventListener("change", refresh);

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (files.length === 0) return;
  action(async () => {
    if (files.length > 1) throw new Error(say("check.one_file"));
    await (takesFile[currentView()] ?? startCheck)(files[0]);
  })(event);
});

history.scrollRestoration = "manual";
addEventListener("click", (event) => {
  if (!event.target.closest("a[href^='#']")) return;
  sessionStorage.setItem(`last ${currentView()}`, location.hash);
  rememberScroll();
});
addEventListener("beforeunload", rememberScroll);
addEventListener("popstate", route);
catchScans(() => go("#code"));
route();
