// Chooses the view by the address: #check/ID, #code/CIS or #run.

import { offerAccounts } from "./account.js";
import { showCheck } from "./check.js";
import { showCode } from "./code.js";
import { $, showError } from "./dom.js";
import { showRun } from "./run.js";
import { lang, say, switchLanguage } from "./words.js";

const views = new Map([["check", showCheck], ["code", showCode], ["run", showRun]]);
let navigation = new AbortController();

async function route() {
  navigation.abort();
  navigation = new AbortController();
  const { signal } = navigation;
  const [wanted, argument = ""] = location.hash.slice(1).split("/");
  const name = views.has(wanted) ? wanted : "check";
  for (const view of views.keys()) {
    $(`view-${view}`).hidden = view !== name;
    document.querySelector(`nav a[href="#${view}"]`).ariaCurrent = view === name ? "page" : null;
  }
  document.title = `${say(`tab.${name}`)} · sverka`;
  showError(null);
  try {
    await offerAccounts();
    await views.get(name)(decodeURIComponent(argument), signal);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
}

document.documentElement.lang = lang;
for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
for (const element of document.querySelectorAll("[data-hint]")) element.placeholder = say(element.dataset.hint);
Object.assign($("language"), lang === "ru" ? { textContent: "English", lang: "en" } : { textContent: "Русский", lang: "ru" }, { onclick: switchLanguage });
$("forget-key").hidden = !sessionStorage.getItem("key");
$("forget-key").onclick = () => {
  sessionStorage.clear();
  location.reload();
};
addEventListener("hashchange", route);
route();
