// The address names the screen: #VIEW/ARGUMENT?PARAMS. A reload, a link and Back all lead to the same one.

import { state } from "./state.js";

/** @type {() => import("./state.js").Address} */
export function address() {
  const [path, query] = location.hash.slice(1).split("?");
  const [view, argument = ""] = path.split("/");
  const decoded = new URLSearchParams(`text=${argument.replaceAll("+", "%2B").replaceAll("&", "%26")}`); // It never throws.
  return { view, argument: decoded.get("text"), params: Object.fromEntries(new URLSearchParams(query)) };
}

/** @type {(view: string, argument?: string, params?: Record<string, string>) => string} */
export function link(view, argument = "", params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#${view}${argument && `/${encodeURIComponent(argument)}`}${query && `?${query}`}`;
}

/** With `stay`, the screen keeps its scroll position and its focus. @type {(stay: boolean) => void} */
const announce = (stay) => dispatchEvent(new CustomEvent("address", { detail: { stay } }));

/**
 * Shows a screen at once, so that the next key of a scanner lands there. With `replace`, Back skips the present one.
 * @type {(hash: string, options?: {stay?: boolean, replace?: boolean}) => void}
 */
export function go(hash, { stay = false, replace = false } = {}) {
  rememberScroll();
  history[replace || hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  announce(stay);
}

/** Shows the same screen from fresh data. */
export const refresh = () => announce(true);

/** Changes the address, and reads nothing anew. @type {(params: Record<string, string>) => void} */
export function setParams(changed) {
  const { view, argument, params } = state.screen;
  history.replaceState(history.state, "", link(view, argument, Object.assign(params, changed)));
}

/** @type {(params: Record<string, string>) => void} */
export function setFilter(changed) {
  setParams({ shown: "", ...changed });
  refresh();
}

/** Stores the scroll position in the browser's history, so that Back returns to it. */
export const rememberScroll = () => history.replaceState({ scroll: scrollY }, "");
