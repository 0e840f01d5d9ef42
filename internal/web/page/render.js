// The page is described anew from the state, and only what differs is changed. An element that stays keeps its focus,
// its selection and its scroll position. Text only ever becomes a text node.

import { state } from "./state.js";

/** @typedef {{tag: string, props: Record<string, *>, children: Child[]}} Description */
/** @typedef {Description | string | false | null | undefined | Child[]} Child */

/**
 * Describes an element by a name such as "p.notice.bad". Its props are attributes, with these exceptions: `on…` handles
 * an event, `style` is an object, `mounted` is called with a new element, and `key` tells a row from its neighbours.
 * @type {(name: string, props?: Record<string, *>, ...children: Child[]) => Description}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return { tag, props: { class: classes.join(" ").trim() || null, ...props }, children };
}

/** The user changes these too, so they are compared with the element itself. */
const liveProps = ["value", "checked"];

/** @type {WeakMap<Element, {props: object, children: Map<string, Node>}>} What each element was last drawn from. */
const drawn = new WeakMap();

/**
 * Gives each child its identity: its key, its id, or else its position. A child that is left out keeps its position.
 * @type {(children: Child[], path?: string, found?: Map<string, Child>) => Map<string, Description | string>}
 */
function identify(children, path = "", found = new Map()) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) return void identify(child, `${path}${i}.`, found);
    if (!child) return;
    const identity = `${child.tag} ${child.props?.key ?? child.props?.id ?? path + i}`;
    found.set(found.has(identity) ? `${identity} ${path}${i}` : identity, child);
  });
  return found;
}

/** @type {(element: Element, description: Description, afterwards: Function[]) => void} */
function patch(element, { props, children }, afterwards) {
  const before = drawn.get(element);
  const wanted = identify(children);
  const nodes = new Map();
  drawn.set(element, { props, children: nodes });
  setProps(element, props, before?.props ?? {});
  for (const [identity, node] of before?.children ?? []) if (!wanted.has(identity)) node.remove();

  let next = element.firstChild;
  for (const [identity, child] of wanted) {
    const node = before?.children.get(identity) ?? (child.tag ? document.createElement(child.tag) : new Text());
    if (child.tag) patch(node, child, afterwards);
    else if (node.data !== child) node.data = child;
    if (node === next) next = node.nextSibling;
    else element.insertBefore(node, next);
    nodes.set(identity, node);
  }
  for (const name of liveProps) {
    if (name in props && (!before || element[name] !== props[name])) element[name] = props[name];
  }
  if (!before && props.mounted) afterwards.push(() => props.mounted(element));
}

/** @type {(element: HTMLElement, props: object, before: object) => void} */
function setProps(element, props, before) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || ["key", "mounted", ...liveProps].includes(name)) continue;
    if (name.startsWith("on")) element[name] = value ? handle : null;
    else if (name === "style") Object.assign(element.style, value);
    else if ((value ?? false) === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** Calls an element's handler. A button or a form does nothing while its last action is under way. @param {Event} event */
function handle(event) {
  const element = event.currentTarget;
  const isAction = ["click", "submit"].includes(event.type);
  if (isAction) {
    event.preventDefault();
    if (timer) drawNow(); // The handler must be one that was made from the present state.
    const isSecondClick = event.detail > 1;
    if (!element.isConnected || element.ariaBusy || isSecondClick) return;
    state.error = null;
  }
  act(() => {
    const result = drawn.get(element).props[`on${event.type}`](event);
    if (!isAction || !(result instanceof Promise)) return result;
    element.ariaBusy = "true";
    return result.finally(() => (element.ariaBusy = null));
  });
}

/** Does some work that changes the state, and shows its error. @type {(work: () => *) => Promise<void>} */
export async function act(work) {
  redraw();
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") state.error = error;
  }
  redraw();
}

let describePage = () => h("div");
let timer = null;

/** @type {(describe: () => Description) => void} */
export const showPage = (describe) => void (describePage = describe);

/** Draws the page soon. Handlers of events and calls of the API do this by themselves. */
export const redraw = () => void (timer ??= setTimeout(drawNow));

export function drawNow() {
  clearTimeout(timer);
  timer = null;
  const afterwards = [];
  patch(document.getElementById("page"), describePage(), afterwards);
  for (const call of afterwards) call();
}

/** Moves the focus to an element, which may only just have been described. @type {(id: string) => ?HTMLElement} */
export function focus(id) {
  drawNow();
  const element = document.getElementById(id);
  element?.focus({ preventScroll: true });
  return element;
}
