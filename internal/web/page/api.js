// Calls of the HTTP API. The key travels in a header, which no other site can make a browser send.

import { $, h } from "./dom.js";
import { translateError, say } from "./words.js";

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
    $("key-dialog").oncancel = () => reject(Object.assign(new Error(`${say("key.title")}. ${say("key.hint")}`), { status: 401 }));
    $("key-dialog").showModal();
  }).finally(() => (keyPrompt = null));
  return keyPrompt;
}

/** Throws errors that can be shown to the user, with the HTTP status in them. @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function send(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const response = await fetch(path, { ...options, headers: { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) } }).catch(() => {
    throw new Error(say("offline"));
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (key === sessionStorage.getItem("key")) await askForKey();
    return send(path, options);
  }
  const problem = await response.json().catch(() => ({ detail: say("offline") }));
  const text = { 403: key && say("forbidden"), 413: say("check.too_large") }[response.status] || translateError(problem.detail);
  throw Object.assign(new Error(text[0].toUpperCase() + text.slice(1)), { status: response.status });
}

/** @typedef {Record<string, string | boolean>} Query */

/** @type {(path: string, query: Query) => string} */
const urlOf = (path, query) => `v1/${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** @type {(path: string, query?: Query) => Promise<object>} */
export const get = async (path, query = {}) => (await send(urlOf(path, query))).json();

/** Sends a file as it is, and anything else as JSON. @type {(path: string, body: Blob | object, query?: Query) => Promise<?object>} */
export async function post(path, body, query = {}) {
  const isFile = body instanceof Blob;
  const response = await send(urlOf(path, query), {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
  return response.status === 204 ? null : response.json();
}

/** @type {(path: string, query: Query) => Promise<void>} */
export async function download(path, query) {
  const response = await send(urlOf(path, query));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
