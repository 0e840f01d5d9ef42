// The browser keeps no crypto tail. This follows the templates and the encodings of the server's parser.

const serialLengths = [6, 7, 8, 13, 20];
const tail = /^((240\d{4}(\d{6})?)?91.{4}(92.{44}(.{44})?)?|93.{4}|8005\d{6}(93.{4})?)(3103\d{6})?$/;
const gs =
  /[\x1c\x1d↔␝è]|\\u001d|\\x1d|\\x_gs|&#x0*1d;|&#29;|[{[](?:fnc1|gs)[\]}]|<(?:gs|fnc1|0x1d)>|_x001d_|\(9[13]\)/i;
const entities = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", "#x27": "'" };

/** @type {(text: string) => string} */
const unescapeHTML = (text) =>
  text.replace(
    /&(lt|gt|amp|quot|apos|#x27|#0?(?:3[489]|6[02]));/g,
    (_, name) => entities[name] ?? String.fromCharCode(name.slice(1)),
  );

/** The forms in which a code may come. Each throws, or returns nothing, for other text. @type {((text: string) => ?string)[]} */
const decodings = [
  (text) => /%1d(9[13]|8005|240|3103)/i.test(text) && decodeURIComponent(text),
  (text) => text,
  unescapeHTML,
  (text) => unescapeHTML(unescapeHTML(text)),
  (text) => {
    const [, gtin, serial] = text.match(/^https?:\/\/.*?\/01\/(\d{14})\/21\/([^/?#]+)/i);
    return `01${gtin}21${decodeURIComponent(serial)}`;
  },
  (text) => atob(text.replaceAll("-", "+").replaceAll("_", "/")),
  (text) => /^([\da-f]{2})+$/i.test(text) && text.replace(/../g, (digits) => String.fromCharCode(parseInt(digits, 16))),
];

/** Returns a text without what scanners put before it, up to its first GS. @type {(text: string) => string} */
const beforeGS = (text) =>
  text
    .replace(/^(\s|[\x1d␝]|\][a-z]\d)+/i, "")
    .replace(/^\(01\)(\d{14})\(21\)/, (_, gtin) => `01${gtin}21`)
    .split(gs)[0]
    .trimEnd();

/** Returns the code in a plain text, if it has a known shape. @type {(text: string) => ?string} */
function identityIn(text) {
  const code = beforeGS(text);
  if (/^01\d{14}21/.test(code)) {
    const serial = code.slice(18);
    const length =
      serialLengths.find((n) => n === serial.length) ?? serialLengths.find((n) => tail.test(serial.slice(n)));
    return length && code.slice(0, 18 + length);
  }
  const isBox = /^(00|\(00\))?\d{18}$|^01\d{14}1[13]\d{6}21.{1,20}$/.test(code);
  if (isBox) return code;
  const isPackOfCigarettes = /^\d{14}(.{11}|.{15})$/.test(code);
  return isPackOfCigarettes ? code.slice(0, 21) : null;
}

/**
 * Returns what the browser may keep of a scan. Text of no known form is cut where a tail could begin. It then ends
 * in "…", so that the server calls it unreadable.
 * @type {(text: string) => string}
 */
export function withoutTail(text) {
  for (const decode of decodings) {
    try {
      const code = identityIn(decode(text.trim()) || "");
      if (code) return code;
    } catch {
      // It is in another form.
    }
  }
  const code = beforeGS(text);
  const kept = code.slice(0, 21) + code.slice(21, 38).split(/9[123]/)[0];
  return kept === code ? code : `${kept}…`;
}
