// The coach's review of one bot.

/** In the order of `proof_counts` in overview.rs, each with its shade. */
const PROOF_OUTCOMES = [
  ["Named it without a proof", "ahead by-3"],
  ["Named it as soon as provable", "ahead by-7"],
  ["Named it later", "behind by-3"],
  ["Provable, but never named", "behind by-7"],
  ["Neither provable nor named", "neutral"],
];

function proofsChart(proofs) {
  const outcomes = PROOF_OUTCOMES.map(([words, kind], index) => ({ words, kind, games: proofs[index] })).filter((one) => one.games);
  return el(
    "div.proofs",
    el("h4", "When the solution was named"),
    el("div.stack", outcomes.map(({ kind, games }) => el("i", { class: kind, css: { flex: games } }))),
    el("ul", outcomes.map(({ words, kind, games }) => el("li", el("i", { class: kind }), `${words}: ${count(games, "game")}`))),
  );
}

/** `linkTo` takes a finding, and names its game, seat and round. */
function coachPanel({ scope, findings, proofs }, linkTo) {
  const item = (finding) => el("li", finding.sentence, el("p.where", "See ", linkTo(finding), ". ", finding.detail));
  return panel(
    "What the coach says",
    hint(scope),
    findings.length > 0 && el("ul.findings", findings.map(item)),
    sum(proofs) > 0 && proofsChart(proofs),
  );
}
