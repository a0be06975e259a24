// Forms that show whether they are working, have failed or are done.

import { el, fill, targetOf } from "shared/dom.js";
import { failed, waiting } from "site/live.js";

/** @import { Child, Choice, Properties } from "shared/types" */

/**
 * @param {string} label
 * @param {Properties} properties
 */
export const field = (label, properties) => el("label", label, el("input", properties));

/**
 * @param {string} label
 * @param {string} name
 * @param {Choice[]} choices
 * @param {string | null} [chosen]
 */
export function choice(label, name, choices, chosen = null) {
  const select = el(
    "select",
    { name },
    choices.map(([value, words]) => el("option", { value }, words)),
  );
  select.selectedIndex = Math.max(
    0,
    choices.findIndex(([value]) => value === chosen),
  );
  return el("label", label, select);
}

/**
 * The field `deadline`, which takes a time in the browser's zone, or nothing.
 * @param {number | null} seconds
 */
export function deadlineField(seconds) {
  const date = new Date((seconds ?? 0) * 1000);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return field(`In ${Intl.DateTimeFormat().resolvedOptions().timeZone} time`, {
    name: "deadline",
    type: "datetime-local",
    value: seconds && local.toISOString().slice(0, 16),
  });
}

/**
 * Turns the value of a `deadlineField` into the text that the site takes.
 * @param {string} value
 */
export const deadlineOf = (value) =>
  value ? new Date(value).toISOString().replace(/\.\d+/, "") : "none";

/** A box that reports one action at a time. Its `run(words, work)` shows what `work` returns. */
export function outcomeBox() {
  const box = el("div.outcome", { role: "status" });
  let isBusy = false;
  /**
   * @param {string} words
   * @param {() => Promise<Child | void>} work
   */
  async function run(words, work) {
    if (isBusy) return;
    isBusy = true;
    box.parentElement?.setAttribute("aria-busy", "true");
    fill(box, waiting(words));
    try {
      fill(box, (await work()) ?? null);
    } catch (error) {
      fill(box, failed(error));
    }
    isBusy = false;
    box.parentElement?.removeAttribute("aria-busy");
  }
  return Object.assign(box, { run });
}

/** @typedef {(values: Record<string, string>, form: HTMLFormElement) => Promise<Child | void>} SendForm */

/**
 * `send` returns what to show once it is done, and `busy` is shown meanwhile.
 * @param {string} verb
 * @param {string} busy
 * @param {Child} fields
 * @param {SendForm} send
 */
export function actionForm(verb, busy, fields, send) {
  const outcome = outcomeBox();
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    outcome.run(busy, () => send(Object.fromEntries(values), form));
  }
  const form = el(
    "form",
    { submit },
    el("div.fields", fields, el("button.button.primary", verb)),
    outcome,
  );
  return form;
}

/**
 * The file in a form's field `file`. It is empty if none is chosen.
 * @param {HTMLFormElement} form
 */
export const chosenFile = (form) => /** @type {File} */ (new FormData(form).get("file"));

/**
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const shown = el("pre", { tabindex: 0, "aria-label": label }, text);
  /** @param {Event} event */
  async function copy(event) {
    const target = targetOf(event);
    getSelection()?.selectAllChildren(shown);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Now copy the selected text";
    }
  }
  return el("div.copyable", shown, el("button.button", { type: "button", click: copy }, "Copy"));
}
