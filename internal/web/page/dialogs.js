// The questions that must be answered before the work goes on.

import { field, notice } from "./parts.js";
import { drawNow, h, redraw } from "./render.js";
import { state } from "./state.js";
import { say } from "./words.js";

/**
 * Resolves to the index of the chosen answer, or to -1. No button has the focus, so a scanner's Enter chooses none.
 * @type {(text: string, ...answers: string[]) => Promise<number>}
 */
export const ask = (text, ...answers) =>
  new Promise((resolve) => {
    function choose(answer) {
      document.getElementById("question")?.close(); // This gives the focus back.
      state.question = null;
      drawNow();
      resolve(answer);
    }
    state.question = { text, answers, choose };
    redraw();
  });

/** @type {(text: string, yes: string) => Promise<boolean>} */
export const confirmed = async (text, yes) => (await ask(text, yes, say("cancel"))) === 0;

/** Asks for the API key and keeps it. Resolves to whether the user has given one. @type {() => Promise<boolean>} */
export function askForKey() {
  if (!state.keyPrompt) {
    const prompt = {};
    prompt.isAnswered = new Promise((resolve) => {
      prompt.answer = (key) => {
        if (key) sessionStorage.setItem("key", key);
        state.keyPrompt = null;
        drawNow(); // If the key is wrong, a new dialog opens.
        resolve(Boolean(key));
      };
    });
    state.keyPrompt = prompt;
    redraw();
  }
  return state.keyPrompt.isAnswered;
}

/** @param {typeof state.question} question */
function questionDialog({ text, answers, choose }) {
  const mounted = (dialog) => (dialog.showModal(), dialog.focus());
  const buttons = answers.map((answer, i) => h("button", { onclick: () => choose(i) }, answer));
  return h(
    "dialog",
    { id: "question", tabindex: -1, mounted, oncancel: () => choose(-1) },
    h("p.name", {}, text),
    h("div.row", {}, buttons),
  );
}

/** @param {typeof state.keyPrompt} prompt */
function keyDialog({ answer }) {
  const input = {
    id: "key",
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "current-password",
  };
  return h(
    "dialog",
    {
      id: "key-dialog",
      "aria-labelledby": "key-title",
      mounted: (dialog) => dialog.showModal(),
      oncancel: () => answer(null),
    },
    h(
      "form",
      { onsubmit: (event) => answer(event.target.elements.key.value.trim()) },
      h("h2", { id: "key-title" }, say("key.title")),
      h("p", {}, say("key.hint")),
      sessionStorage.getItem("key") && notice("bad", say("key.wrong")),
      h("div.row", {}, field(say("key.label"), input), h("button.primary", {}, say("key.go"))),
    ),
  );
}

export const dialogs = () => [
  state.question && questionDialog(state.question),
  state.keyPrompt && keyDialog(state.keyPrompt),
];
