// The address holds the state: #VIEW/ARGUMENT?PARAMS. A reload, a link and Back all lead to the same screen.

/** @typedef {{view: string, argument: string, params: Record<string, string>}} Address */

/** @type {() => Address} */
export function address() {
  const [path, query] = location.hash.slice(1).split("?");
  const [view, argument = ""] = path.split("/");
  return { view, argument: decodeURIComponent(argument), params: Object.fromEntries(new URLSearchParams(query)) };
}

/** @type {(view: string, argument?: string, params?: Record<string, string>) => string} */
export function link(view, argument = "", params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#${view}${argument && `/${encodeURIComponent(argument)}`}${query && `?${query}`}`;
}

/** Shows the screen at once, so that the next key of a scanner lands there. @type {(hash: string) => void} */
export function go(hash) {
  history[hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("popstate"));
}

/** Shows the same screen from fresh data. */
export function refresh() {
  rememberScroll();
  dispatchEvent(new Event("popstate"));
}

/** Changes the address, and does not draw the screen again. @type {(params: Record<string, string>) => void} */
export function setParams(changed) {
  const { view, argument, params } = address();
  history.replaceState(history.state, "", link(view, argument, { ...params, ...changed }));
}

/** Stores the scroll position in the browser's history, so that Back returns to it. */
export const rememberScroll = () => history.replaceState({ scroll: scrollY }, "");
