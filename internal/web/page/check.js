// Sending codes to be checked, and waiting for the verdicts.

import { account } from "./account.js";
import { get, post } from "./api.js";
import { $, acceptScanner, action, fill, h, scannedText } from "./dom.js";
import { showVerdicts } from "./verdicts.js";
import { say } from "./words.js";

const maxFileSize = 16 << 20;
const result = $("check-result");

/** @type {?File} The last file, kept so that it can be tried again with another owner or column. */
let lastFile = null;

/** @param {Blob & {name?: string}} file */
async function start(file) {
  fill(result);
  if (file.size > maxFileSize) throw new Error(say("check.too_large"));
  fill(result, progress(say("check.sending")));
  try {
    const check = await post("checks", file, {
      name: file.name,
      account: account(),
      owner: $("owner").value.trim(),
      column: $("column").value,
      open_boxes: $("open-boxes").checked,
      no_track: $("no-track").checked,
    });
    sessionStorage.setItem(`notes ${check.id}`, JSON.stringify(check.notes ?? []));
    location.hash = `check/${check.id}`;
  } catch (error) {
    fill(result);
    throw error;
  }
}

/** @param {FileList | File[]} files */
async function startFile(files) {
  if (files.length > 1) throw new Error(say("check.one_file"));
  if (files.length === 0) return;
  lastFile = files[0];
  $("file").value = $("codes").value = "";
  await start(lastFile);
}

/** @type {(text: string, bar?: {value: number, max: number}) => HTMLElement} */
const progress = (text, bar) => h("label.card", { role: "status" }, text, h("progress", bar));

/** @type {(id: string, signal: AbortSignal) => Promise<void>} */
export async function showCheck(id, signal) {
  if (!id) return; // The last result stays while its codes are looked up.
  try {
    for (let wait = "0s"; ; wait = "1s") {
      const check = await get(`checks/${encodeURIComponent(id)}`, { wait });
      if (signal.aborted) return;
      if (check.state === "done") {
        await showVerdicts(result, check, JSON.parse(sessionStorage.getItem(`notes ${id}`) ?? "[]"), signal);
        return result.focus();
      }
      const value = Object.values(check.counts).reduce((a, b) => a + b);
      fill(result, progress(say("check.progress", value, check.lines), { max: Math.max(1, check.lines), value }));
    }
  } catch (error) {
    if (!signal.aborted) fill(result);
    throw error;
  }
}

acceptScanner($("codes"));
$("codes").addEventListener("keydown", (event) => event.ctrlKey && event.key === "Enter" && $("check-form").requestSubmit());
$("check-form").onsubmit = action(async () => {
  const codes = scannedText($("codes"));
  if (codes.trim()) lastFile = null;
  else if (!lastFile) throw new Error(say("check.nothing"));
  await start(lastFile ?? new Blob([codes]));
});
$("file").onchange = action(() => startFile($("file").files));
$("sample")?.addEventListener("click", action(async () => startFile([new File([await (await fetch("sample.xml")).blob()], "sample.xml")])));

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer.files.length && action(() => startFile(event.dataTransfer.files))(event));
