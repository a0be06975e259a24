// The organiser's roster, and the sign-in links.

import { el, fill, hint, panel, queryOf, screenReaderText } from "shared/dom.js";
import { sortableTable } from "shared/tables.js";
import { actionForm, chosenFile, copyable, field, outcomeBox } from "site/forms.js";
import { refill, textButton } from "site/live.js";
import { downloadCsv, post, sendFile, signIn } from "site/requests.js";

/** @import { OrganiserOverview, RosterRow } from "rust-types" */
/** @import { Child } from "shared/types" */

/**
 * `changed()` loads the organiser's page again. The panel's `show(overview)` takes what it loaded.
 * @param {() => void} changed
 */
export function rosterPanel(changed) {
  const [outcome, tableSlot, warningSlot] = [outcomeBox(), el("div"), el("div")];
  /**
   * @param {string} words
   * @param {() => Promise<Child>} work
   */
  async function act(words, work) {
    await outcome.run(words, () => work().finally(changed));
    outcome.scrollIntoView({ block: "nearest" });
  }
  /**
   * @param {Record<string, string>} _values
   * @param {HTMLFormElement} form
   */
  async function load(_values, form) {
    const file = chosenFile(form);
    const done = await sendFile("POST", `api/roster?${queryOf({ file: file.name })}`, file);
    form.reset();
    changed();
    return done;
  }
  async function downloadLinks() {
    downloadCsv("links.csv", await post("api/links", {}));
    changed();
    return "links.csv has a new link for each student. Send each only their own. Earlier links still work.";
  }
  /** @param {Pick<RosterRow, "key" | "name">} row */
  async function makeLink({ key, name }) {
    const made = await post("api/link", { person: key });
    if (key === "organiser") await signIn(made.token);
    return [
      el(
        "p",
        "The new link for ",
        el("bdi", name),
        ", which is shown only now. The earlier ones no longer work.",
      ),
      copyable("The new link", made.link),
    ];
  }
  /** @param {Pick<RosterRow, "key" | "name" | "has_link">} person */
  const newLink = (person) =>
    (!person.has_link ||
      confirm(`Make a new link for ${person.name}? The earlier ones will stop working.`)) &&
    act("Making a link…", () => makeLink(person));
  /** @param {RosterRow} row */
  const revoke = ({ key, name }) =>
    confirm(`Sign ${name} out, and revoke their links?`) &&
    act("Revoking…", () => post("api/revoke", { person: key }));
  /** @param {RosterRow} student */
  const actions = (student) => [
    textButton("New link", () => newLink(student), `New link for ${student.name}`),
    student.has_link &&
      textButton("Revoke", () => revoke(student), `Revoke the links of ${student.name}`),
  ];

  /** @param {OrganiserOverview} overview */
  function show({ students, has_url: hasUrl }) {
    fill(
      warningSlot,
      !hasUrl &&
        hint(
          `Links will lead to ${location.host}. If students cannot reach that, start the site with `,
          el("code", "--url"),
          " first.",
        ),
    );
    refill(
      tableSlot,
      students.length === 0
        ? hint("There is no roster yet, so no student can sign in.")
        : sortableTable(
            "Students",
            [
              {
                title: "Student",
                kind: "name",
                names: true,
                key: (row) => row.name,
                cell: (row) => el("bdi", row.name),
              },
              { title: "Id", kind: "players minor", key: (row) => row.id, cell: (row) => row.id },
              {
                title: "Team",
                kind: "players minor",
                key: (row) => row.team,
                cell: (row) => el("bdi", row.team),
              },
              {
                title: "Link",
                kind: "words",
                key: (row) => Number(row.has_link),
                cell: (row) => (row.has_link ? el("span.good", "valid") : el("span.lost", "none")),
              },
              { title: screenReaderText("Actions"), kind: "actions", cell: actions },
            ],
            students.toSorted((a, b) => a.name.localeCompare(b.name)),
          ),
    );
  }
  const box = panel(
    "Roster and sign-in links",
    actionForm(
      "Load the roster",
      "Reading the roster…",
      field("CSV file", { name: "file", type: "file", required: "" }),
      load,
    ),
    hint(
      "It has the columns name, id, email and team, of which name or id is enough; or it is your course site's own sheet. It replaces the roster, and students who stay keep their links.",
    ),
    actionForm("Download everyone's links", "Making the links…", [], downloadLinks),
    warningSlot,
    tableSlot,
    outcome,
    hint(
      textButton("Replace my own link", () =>
        newLink({ key: "organiser", name: "the organiser", has_link: true }),
      ),
    ),
  );
  return Object.assign(box, { show });
}
