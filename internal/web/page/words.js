// The page's language, and its words, numbers and times.

const texts = await (await fetch("words/words.json")).json();

export const lang = localStorage.getItem("lang") ?? (navigator.language.startsWith("ru") ? "ru" : "en");
const locale = lang === "ru" ? "ru-RU" : "en-GB";

export function switchLanguage() {
  localStorage.setItem("lang", lang === "ru" ? "en" : "ru");
  location.reload();
}

/** @type {(key: string, ...values: (string | number)[]) => string} */
export const say = (key, ...values) =>
  (texts[key]?.[lang] ?? key).replace(/{(\d)}/g, (_, i) => values[i].toLocaleString(locale));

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
