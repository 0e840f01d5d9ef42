// Opens the screen that the address names.

import { address, go, rememberScroll } from "./address.js";
import { get } from "./api.js";
import { checkScreen } from "./check.js";
import { codeScreen } from "./code.js";
import { dockScreen } from "./dock.js";
import { documentsScreen } from "./documents.js";
import { frame } from "./frame.js";
import { sendAll } from "./outbox.js";
import { act, drawNow, redraw, showPage } from "./render.js";
import { runScreen } from "./run.js";
import { catchScans, focusScanField } from "./scanner.js";
import { settings, state } from "./state.js";
import { stockScreen } from "./stock.js";
import { lang, say } from "./words.js";

/**
 * @typedef {object} Screen
 * @property {(screen: typeof state.screen) => Promise<void>} open Reads into the screen's data.
 * @property {(screen: typeof state.screen) => import("./render.js").Child} view Describes the screen, also while it has no data.
 * @property {(file: File) => Promise<void>} [takeFile] Takes a file that is dropped on the page.
 */

/** @type {Record<string, Screen>} */
const screens = {
  check: checkScreen,
  receive: dockScreen,
  ship: dockScreen,
  documents: documentsScreen,
  stock: stockScreen,
  code: codeScreen,
  run: runScreen,
};

let navigation = new AbortController();

async function readAccounts() {
  if (!settings.hasAccounts || state.accounts) return;
  const { items } = await get("accounts");
  const last = localStorage.getItem("account");
  state.accounts = items;
  state.account = items.length === 1 ? items[0] : (items.find((name) => name === last) ?? "");
}

/** @param {boolean} stay whether to leave the scroll position and the focus as they are */
async function route(stay) {
  navigation.abort();
  navigation = new AbortController();
  const before = state.screen;
  const screen = { ...address(), signal: navigation.signal };
  if (!Object.hasOwn(screens, screen.view)) screen.view = "check";
  screen.data = screen.view === before.view && screen.argument === before.argument ? before.data : {};
  const scroll = stay ? undefined : history.state?.scroll;
  Object.assign(state, { screen, error: null, trouble: null });
  state.question?.choose(-1);
  document.title = `${say(`tab.${screen.view}`)} · sverka`;
  sessionStorage.setItem(`last ${screen.view}`, location.hash);
  drawNow();
  if (!stay) focusScanField();
  if (!stay && scroll === undefined) scrollTo(0, 0);

  await readAccounts();
  await screens[screen.view].open(screen);
  drawNow();
  if (scroll !== undefined) scrollTo(0, scroll);
}

/** @param {DragEvent} event */
function takeDrop(event) {
  const { files } = event.dataTransfer;
  if (files.length === 0) return;
  event.preventDefault();
  state.error = null;
  const [file, another] = files;
  act(async () => {
    if (another) throw new Error(say("check.one_file"));
    await (screens[state.screen.view].takeFile ?? checkScreen.takeFile)(file);
  });
}

/** @param {MouseEvent} event */
function noteClick(event) {
  // The first click may be done by now, and the second would submit its form once more.
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  if (!event.target.closest("a[href^='#']")) return;
  sessionStorage.setItem(`last ${state.screen.view}`, location.hash);
  rememberScroll();
}

document.documentElement.lang = lang;
history.scrollRestoration = "manual";
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", takeDrop);
addEventListener("click", noteClick);
addEventListener("beforeunload", rememberScroll);
addEventListener("storage", redraw); // Another tab has sent or kept some scans.
addEventListener("popstate", () => act(() => route(false)));
addEventListener("address", (event) => act(() => route(event.detail.stay)));
catchScans(() => go("#code"));
showPage(() => frame(Object.keys(screens), screens[state.screen.view].view(state.screen)));
act(() => route(false));
sendAll();
