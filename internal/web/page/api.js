// Calls of the HTTP API. The key travels in a header, which no other site can make a browser send.

import { $, h } from "./dom.js";
import { capitalized, hasWords, messageText, say } from "./words.js";

/** @type {?Promise<void>} */
let keyPrompt = null;

function askForKey() {
  keyPrompt ??= new Promise((resolve, reject) => {
    $("key-wrong").hidden = !sessionStorage.getItem("key");
    $("key-form").onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("key", $("key").value.trim());
      $("key").value = "";
      $("forget-key").hidden = false;
      $("key-dialog").close();
      resolve();
    };
    $("key-dialog").oncancel = () =>
      reject(Object.assign(new Error(`${say("key.title")}. ${say("key.hint")}`), { status: 401 }));
    $("key-dialog").showModal();
  }).finally(() => (keyPrompt = null));
  return keyPrompt;
}

/**
 * Sends a request. It throws errors that can be shown to the user. They have the HTTP status, unless no reply came.
 * @type {(path: string, options?: RequestInit) => Promise<Response>}
 */
async function send(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const response = await fetch(path, {
    ...options,
    headers: { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) },
  }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(say("offline"));
  });
  if (response.ok) return response;
  const { status } = response;
  if (status === 401) {
    if (key === sessionStorage.getItem("key")) await askForKey();
    return send(path, options);
  }
  const problem = await response.json().catch(() => ({}));
  const text = capitalized(messageText(problem.message));
  const general = say(hasWords(`problem.${status}`) ? `problem.${status}` : "problem.other");
  throw Object.assign(new Error(text || general), {
    status,
    code: problem.message?.code,
    detail: text ? "" : problem.detail,
  });
}

/** @typedef {Record<string, string | boolean>} Query */

/** @type {(path: string, query: Query) => string} */
const urlOf = (path, query) => `v1/${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** The longest wait for a read, in milliseconds. A dead connection would otherwise show nothing for minutes. */
const readTimeout = 40_000;
const maxFileSize = 16 << 20;

/**
 * Reads JSON from a route. It throws an AbortError once the signal is aborted, so that a late reply changes nothing.
 * @type {(path: string, query?: Query, signal?: AbortSignal) => Promise<object>}
 */
export const get = (path, query = {}, signal = undefined) =>
  send(urlOf(path, query), { signal: AbortSignal.timeout(readTimeout) })
    .then((response) => response.json())
    .finally(() => signal?.throwIfAborted());

/**
 * Sends a file as it is, and anything else as JSON.
 * @type {(path: string, body: Blob | object, query?: Query, options?: RequestInit) => Promise<?object>}
 */
export async function post(path, body, query = {}, options = {}) {
  const isFile = body instanceof Blob;
  if (isFile && body.size > maxFileSize) throw new Error(say("problem.413"));
  const response = await send(urlOf(path, query), {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    ...options,
  });
  return response.status === 204 ? null : response.json();
}

/**
 * Returns a list's items, and reads its pages as they are needed.
 * @type {(path: string, query: Query, first?: object) => AsyncGenerator<object>}
 */
export async function* items(path, query, first = undefined) {
  for (let page = first ?? (await get(path, query)); ; page = await get(path, { ...query, next: page.next })) {
    yield* page.items;
    if (!page.next) return;
  }
}

/** @type {(path: string, query: Query) => Promise<void>} */
export async function download(path, query) {
  const response = await send(urlOf(path, query));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
