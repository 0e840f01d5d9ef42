// Calls of the HTTP API. The key travels in a header, which no other site can make a browser send.

import { askForKey } from "./dialogs.js";
import { act, redraw } from "./render.js";
import { state } from "./state.js";
import { capitalized, hasWords, messageText, say } from "./words.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Query */
/** @typedef {import("./state.js").Problem} Problem */

/** The longest wait for a read, in milliseconds. A dead connection would otherwise show nothing for minutes. */
const readTimeout = 40_000;
const retryInterval = 1000;
const maxFileSize = 16 << 20;

/** @type {(response: Response) => Promise<Problem>} */
async function problemOf(response) {
  const { status } = response;
  const { message, detail } = await response.json().catch(() => ({}));
  const text = capitalized(messageText(message));
  const general = say(hasWords(`problem.${status}`) ? `problem.${status}` : "problem.other");
  return Object.assign(new Error(text || general), { status, code: message?.code, detail: text ? "" : detail });
}

/**
 * Sends a request, and reads its reply with `read`. It throws errors that can be shown to the user. They have the HTTP
 * status, unless no whole reply came.
 * @type {<T>(path: string, query: Query, options: RequestInit, read: (response: Response) => Promise<T>) => Promise<T>}
 */
async function send(path, query, options, read) {
  const key = sessionStorage.getItem("key");
  const url = `v1/${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const offline = () => Promise.reject(new Error(say("offline")));
  try {
    const response = await fetch(url, { ...options, headers }).catch(offline);
    if (response.ok) return await read(response).catch(offline);
    if (response.status !== 401) throw await problemOf(response);
    const hasNewKey = key !== sessionStorage.getItem("key") || (await askForKey());
    if (!hasNewKey) throw Object.assign(new Error(`${say("key.title")}. ${say("key.hint")}`), { status: 401 });
    return await send(path, query, options, read);
  } finally {
    redraw();
  }
}

/** @type {(response: Response) => Promise<?object>} */
const readJSON = async (response) => (response.status === 204 ? null : response.json());

/** Whether the same request may well succeed in a moment. @type {(problem: Problem) => boolean} */
export const willPass = ({ status, code }) =>
  !status || [408, 429, 502, 503, 504].includes(status) || code === "still_running";

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Repeats a request until the server answers it. It throws an AbortError once the user has left the screen, so that
 * a late reply changes nothing.
 * @type {<T>(request: () => Promise<T>) => Promise<T>}
 */
export async function patiently(request) {
  const { signal } = state.screen;
  for (; ; await sleep(retryInterval)) {
    signal.throwIfAborted();
    try {
      const reply = await request().finally(() => signal.throwIfAborted());
      state.trouble = null;
      return reply;
    } catch (problem) {
      signal.throwIfAborted();
      state.trouble = willPass(problem) && problem.code !== "still_running" ? problem : null;
      if (!willPass(problem)) throw problem;
    }
  }
}

/** Reads JSON for the present screen. @type {(path: string, query?: Query) => Promise<object>} */
export const get = (path, query = {}) =>
  patiently(() => send(path, query, { signal: AbortSignal.timeout(readTimeout) }, readJSON));

/**
 * Calls `read` again and again while the screen is shown. Only a fault of the request itself ends that.
 * @type {(milliseconds: number, read: (round: number) => Promise<void>) => void}
 */
export function keepReading(milliseconds, read) {
  const { signal } = state.screen;
  act(async () => {
    for (let round = 1; ; round++) {
      await sleep(milliseconds);
      signal.throwIfAborted();
      await read(round).catch((problem) => {
        if (!(problem.status >= 500)) throw problem;
        state.trouble = problem;
      });
    }
  });
}

/** A file goes as it is, and anything else as JSON. @type {(body: Blob | object, options?: RequestInit) => RequestInit} */
function withBody(body, options = {}) {
  const isFile = body instanceof Blob;
  if (isFile && body.size > maxFileSize) throw Object.assign(new Error(say("problem.413")), { status: 413 });
  const headers = { ...options.headers, "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  return { method: "POST", body: isFile ? body : JSON.stringify(body), ...options, headers };
}

/** @type {(path: string, body: Blob | object, query?: Query, options?: RequestInit) => Promise<?object>} */
export const post = async (path, body, query = {}, options = {}) =>
  send(path, query, withBody(body, options), readJSON);

/** Saves a reply as a file. With a body, the request is a POST. @type {(path: string, query: Query, body?: Blob) => Promise<void>} */
export const download = async (path, query, body = undefined) =>
  send(path, query, body ? withBody(body) : {}, async (response) => {
    const href = URL.createObjectURL(await response.blob());
    const name = response.headers.get("Content-Disposition").split('"')[1];
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

/**
 * Copies a chosen file into memory. A browser cannot send a file again that has changed on the disk meanwhile.
 * @type {(file: File) => Promise<File>}
 */
export const copyOf = async (file) =>
  file.size > maxFileSize ? file : new File([await file.arrayBuffer()], file.name);
