// The page's language, and its words, numbers and times.

import { settings, state } from "./state.js";

const texts = await (await fetch("words/words.json")).json();

export const lang = localStorage.getItem("lang") ?? (navigator.language.startsWith("ru") ? "ru" : "en");
const locale = lang === "ru" ? "ru-RU" : "en-GB";

export function switchLanguage() {
  localStorage.setItem("lang", lang === "ru" ? "en" : "ru");
  location.reload();
}

/**
 * Says a key. Where the seller needs other words than the buyer, they have the same key with "outgoing." before it.
 * @type {(isSeller: boolean, key: string, ...values: (string | number)[]) => string}
 */
export function sayTo(isSeller, key, ...values) {
  const entry = (isSeller && texts[`outgoing.${key}`]) || texts[key];
  return (entry?.[lang] ?? key).replace(/{(\d)}/g, (_, i) => values[i].toLocaleString(locale));
}

/** Speaks to the side that the user is on in the present screen. @type {(key: string, ...values: (string | number)[]) => string} */
export const say = (key, ...values) =>
  sayTo(state.screen.view === "ship" || state.screen.data.isOutgoing, key, ...values);

/** Speaks of a line, which may be outgoing in a check that is not. @type {(line: object, key: string) => string} */
export const sayOf = (line, key) => (line.outgoing ? sayTo(true, key) : say(key));

/** @type {(key: string) => boolean} */
export const hasWords = (key) => key in texts;

/**
 * Translates what the registry gives for a field, and leaves an unknown value as it is.
 * @type {(field: string, value: ?string) => string}
 */
export const valueName = (field, value) => texts[`${field}.${value}`]?.[lang] ?? value ?? "";

/** @typedef {{code: string, params?: string[], cause?: Message}} Message */

/**
 * Says one of the server's messages, or else returns the other text.
 * @type {(message: ?Message, otherwise?: string) => string}
 */
export const messageText = (message, otherwise = "") =>
  hasWords(`message.${message?.code}`)
    ? say(`message.${message.code}`, ...(message.params ?? []), messageText(message.cause, message.cause?.code))
    : otherwise;

/** @type {(text: string) => string} */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(reasons: string[]) => string} */
export const reasonsText = (reasons) => reasons.map((reason) => say(`reason.${reason}`)).join("; ");

/**
 * The notes about the skipped parts of a file.
 * @type {(reply: {notes?: string[], note_messages?: Message[]}) => string[]}
 */
export const notesOf = (reply) =>
  (reply.notes ?? []).map((note, i) => capitalized(messageText(reply.note_messages[i], note)));

/** @type {(n: number) => string} */
export const number = (n) => n.toLocaleString(locale);

/** @type {(time: string) => string} */
export const dateTime = (time) =>
  new Date(time).toLocaleString(locale, { dateStyle: "short", timeStyle: "short" }).replaceAll(" ", "\u00a0");

/** @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = seconds >= 5400 ? ["hour", 3600] : seconds >= 90 ? ["minute", 60] : ["second", 1];
  return (seconds / size).toLocaleString(locale, { style: "unit", unit, maximumSignificantDigits: 2 });
}

/** The day is YYYY-MM-DD. @type {(day: string, options?: Intl.DateTimeFormatOptions) => string} */
export const dayText = (day, options = { dateStyle: "short" }) =>
  new Date(day).toLocaleDateString(locale, { ...options, timeZone: "UTC" });

/** Today in the server's time zone, as YYYY-MM-DD, which is how the Swedish locale writes it. */
export const today = () =>
  new Date().toLocaleDateString("sv", { timeZone: settings.timezone === "Local" ? undefined : settings.timezone });

/** Names whoever the server has recorded with an action. @type {(name: string) => string} */
export function actorName(name) {
  const key = name.replace(/ over HTTP$/, "");
  return hasWords(`actor.${key}`) ? say(`actor.${key}`) : key;
}

/** Names a place with its company, if there are several. @type {(of: {place?: string, account?: string}) => string} */
export const placeName = ({ place, account }) => (place || say("place.none")) + (account ? ` (${account})` : "");
