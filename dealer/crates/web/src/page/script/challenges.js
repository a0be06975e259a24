// Unrated games between the student's bot and another.

import { el, hint, nameChoices, panel } from "shared/dom.js";
import { actionForm, choice, field } from "site/forms.js";
import { gamesOf } from "site/games.js";
import { liveBox, waiting } from "site/live.js";
import { get, me, post } from "site/requests.js";
import { loadStandings } from "site/standings.js";

/** @import { ChallengeList, Standings } from "rust-types" */

/**
 * @param {string | null} wanted
 * @param {AbortSignal} leaving
 */
export function challengePanel(wanted, leaving) {
  /** @param {ChallengeList} list */
  const drawGames = ({ running, failure, games }) => [
    running && waiting("The games are being played…"),
    failure && el("p.error", failure),
    games.length > 0 && gamesOf(me.bot, "Challenges", games),
  ];
  const results = liveBox(
    "Loading your challenges…",
    leaving,
    () => get("api/challenges", {}, leaving),
    drawGames,
    ({ running }) => running && 700,
  );
  /** @param {Record<string, string>} values */
  async function send({ opponent, games }) {
    const done = await post("api/challenges", { opponent, games });
    results.reload();
    return done;
  }
  /** @param {Standings} standings */
  function drawForm({ standings }) {
    const others = nameChoices(standings.map(({ name }) => name).filter((name) => name !== me.bot));
    if (others.length === 0) return hint("There is no other bot yet.");
    const form = actionForm(
      "Challenge",
      "Sending the challenge…",
      [
        choice("Opponent", "opponent", others, wanted),
        field("Games", { name: "games", type: "number", min: 1, max: 10, value: 3, required: "" }),
      ],
      send,
    );
    if (wanted) queueMicrotask(() => form.querySelector("select")?.focus());
    return form;
  }
  return panel(
    "Challenge another bot",
    liveBox("Loading the bots…", leaving, () => loadStandings(leaving), drawForm),
    hint("These games do not count. Anyone can watch their replays."),
    results,
  );
}
