// Loading a roster: what it would change, the questions that it raises, and undoing it.

import { el, fill, hint } from "shared/dom.js";
import { count } from "shared/numbers.js";
import { actionForm, choice, chosenFile, field, outcomeBox } from "site/forms.js";
import { textButton } from "site/live.js";
import { post, postFile } from "site/requests.js";

/** @import { RosterOutcome } from "rust-types" */
/** @import { Child } from "shared/types" */

/** @param {string[]} changes */
const changeList = (changes) =>
  changes.length === 0
    ? hint("Nothing changes for anybody.")
    : el(
        "div.scrolling.changes",
        { tabindex: 0, role: "group", "aria-label": "Changes" },
        el(
          "ul.plain",
          changes.map((words) => el("li", words)),
        ),
      );

/**
 * `changed()` loads the organiser's page again. `offerUndo(isPossible)` shows or hides the button.
 * @param {() => void} changed
 */
export function rosterLoading(changed) {
  const [step, undoSlot] = [outcomeBox(), el("span")];

  /**
   * An answer can raise another question, so the preview is repeated until none is left.
   * @param {File} file
   * @param {Record<string, string>} answers
   * @param {boolean} preview
   * @returns {Promise<Child>}
   */
  async function send(file, answers, preview) {
    const fields = { file: file.name, preview, answers: JSON.stringify(answers) };
    const outcome = await postFile("api/roster", fields, file);
    if (outcome.is_loaded) return loaded(outcome);
    const cancel = textButton("Cancel", () => fill(step));
    if (outcome.questions.length > 0) {
      const choices = outcome.questions.map(({ key, text, options }) =>
        choice(text, key, [["", "Choose…"], ...options]),
      );
      /** @param {Record<string, string>} given */
      const answer = (given) => {
        const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
        return step.run("Reading the roster…", () => send(file, { ...answers, ...chosen }, true));
      };
      return [
        el("p", "Nothing is changed until you have decided these:"),
        actionForm("Go on", "Reading the roster…", el("div.questions", choices), answer),
        cancel,
      ];
    }
    const confirm = () => step.run("Loading the roster…", () => send(file, answers, false));
    return [
      el("p", `This roster has ${count(outcome.students, "student")}. It is not loaded yet.`),
      changeList(outcome.changes),
      el(
        "div.fields",
        el("button.button.primary", { type: "button", click: confirm }, "Load this roster"),
        cancel,
      ),
    ];
  }

  /** @param {RosterOutcome} outcome */
  function loaded({ students }) {
    form.reset();
    changed();
    return `The roster has ${count(students, "student")}.`;
  }

  async function undo() {
    const { changes } = await post("api/roster/undo", {}).finally(changed);
    return [el("p", "The earlier roster is back."), changeList(changes)];
  }

  const form = actionForm(
    "Show what it changes",
    "Reading the roster…",
    field("CSV or Excel file", { name: "file", type: "file", required: "" }),
    (_values, form) => step.run("Reading the roster…", () => send(chosenFile(form), {}, true)),
  );
  const undoButton = textButton("Undo the latest roster", () => step.run("Undoing…", undo));
  const box = el(
    "div",
    form,
    step,
    hint(
      "It has the columns name, id, email and team, of which name or id is enough; or it is your course site's own sheet. Students who stay keep their links, and a bot follows its team's members. ",
      undoSlot,
    ),
  );
  /** @param {boolean} isPossible */
  function offerUndo(isPossible) {
    if (isPossible !== undoButton.isConnected) fill(undoSlot, isPossible && undoButton);
  }
  return Object.assign(box, { offerUndo });
}
