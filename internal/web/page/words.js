// The page's language, and its words, numbers and times.

const load = async (name) => (await fetch(`words/${name}.json`)).json();
const [texts, causes] = await Promise.all([load("words"), load("causes")]);

export const lang = localStorage.getItem("lang") ?? (navigator.language.startsWith("ru") ? "ru" : "en");
const locale = lang === "ru" ? "ru-RU" : "en-GB";

export function switchLanguage() {
  localStorage.setItem("lang", lang === "ru" ? "en" : "ru");
  location.reload();
}

/** @type {(key: string, ...values: (string | number)[]) => string} */
export const say = (key, ...values) => (texts[key]?.[lang] ?? key).replace(/{(\d)}/g, (_, i) => values[i].toLocaleString(locale));

/** @type {(key: string) => boolean} */
export const hasWords = (key) => key in texts;

/** @type {(status: ?string) => string} */
export const statusName = (status) => texts[`status.${status}`]?.[lang] ?? status ?? "";

/** Translates what it knows of an error's text. @type {(text: string) => string} */
export const translateError = (text) => (lang === "ru" ? Object.entries(causes).reduce((t, [from, to]) => t.replace(from, to), text) : text);

/** @type {(n: number) => string} */
export const number = (n) => n.toLocaleString(locale);

/** @type {(time: string) => string} */
export const dateTime = (time) => new Date(time).toLocaleString(locale, { dateStyle: "short", timeStyle: "short" });

/** @type {(time: string) => string} */
export const day = (time) => new Date(time).toLocaleDateString(locale, { day: "2-digit", month: "2-digit" });

/** @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = seconds >= 5400 ? ["hour", 3600] : seconds >= 90 ? ["minute", 60] : ["second", 1];
  return (seconds / size).toLocaleString(locale, { style: "unit", unit, maximumSignificantDigits: 2 });
}
