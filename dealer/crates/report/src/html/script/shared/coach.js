// The coach's review of one bot.

import { el, hint, panel } from "shared/dom.js";
import { count, sum } from "shared/numbers.js";

/** @import { CoachFinding, CoachReview } from "rust-types" */
/** @import { Child, Moment } from "shared/types" */

/** The label and the CSS classes of each count of `proof_counts` in overview.rs. */
const PROOF_OUTCOMES = [
  ["Named it without a proof", "ahead by-3"],
  ["Named it as soon as provable", "ahead by-7"],
  ["Named it later", "behind by-3"],
  ["Provable, but never named", "behind by-7"],
  ["Neither provable nor named", "neutral"],
];

/** @param {number[]} proofs */
function proofsChart(proofs) {
  const outcomes = PROOF_OUTCOMES.map(([words, kind], index) => ({
    words,
    kind,
    games: proofs[index],
  })).filter((one) => one.games);
  return el(
    "div.proofs",
    el("h4", "When the solution was named"),
    el(
      "div.stack",
      outcomes.map(({ kind, games }) => el("i", { class: kind, css: { flex: games } })),
    ),
    el(
      "ul",
      outcomes.map(({ words, kind, games }) =>
        el("li", el("i", { class: kind }), `${words}: ${count(games, "game")}`),
      ),
    ),
  );
}

/**
 * `linkTo` makes the link to the moment that a finding is about.
 * @param {CoachReview} review
 * @param {(moment: Moment) => Child} linkTo
 */
export function coachPanel({ scope, findings, proofs }, linkTo) {
  /** @param {CoachFinding} finding */
  const item = (finding) =>
    el("li", finding.sentence, el("p.where", "See ", linkTo(finding), ". ", finding.detail));
  return panel(
    "What the coach says",
    hint(scope),
    findings.length > 0 && el("ul.findings", findings.map(item)),
    sum(proofs) > 0 && proofsChart(proofs),
  );
}
