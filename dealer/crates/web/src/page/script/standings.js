// The standings, and the head-to-head results.

/** A bot for `botLabel`. Its colour follows from its name, so that it stays as the ranks change. */
function named(name) {
  const hash = [...name].reduce((total, letter) => (total * 31 + letter.codePointAt(0)) % 9973, 7);
  return { name, color: defaultColor(hash), place: 0 };
}

const faultTotal = (row) => sum(Object.values(row.faults));
const loadStandings = (leaving) => get("api/standings", {}, leaving);

/** A version's results, as the report's columns take them. */
function asRow(results, name) {
  const rate = results.wins / Math.max(results.games, 1);
  const [low, high] = shareInterval(rate, results.games);
  const isRated = results.rating !== null;
  return { ...named(name), ...results, isRated, rating: results.rating ?? [1500, 1500, 1500], margin: results.margin ?? 0, rate, low, high };
}

/** What is shown of each of `rows`, which are bots or versions. */
function resultColumns(rows) {
  const hasPoints = rows.some((row) => row.points !== null);
  return [
    rows.some((row) => row.isRated) ? ratingColumns(rows) : hasPoints && pointsColumns(rows, (row) => row.color),
    COLUMNS.games,
    { ...figure("Faults", faultTotal, whole, "number minor"), cell: (row) => (faultTotal(row) ? el("span.flag", whole(faultTotal(row))) : "–") },
  ].flat().filter(Boolean);
}

function rankChange({ change }) {
  if (change === 0) return null;
  const words = `${change > 0 ? "up" : "down"} ${Math.abs(change)}`;
  return el(change > 0 ? "small.up" : "small.down", { role: "img", "aria-label": words, title: words }, change > 0 ? "▲" : "▼", Math.abs(change));
}

function ladderNotice({ frozen, paused, deadline }) {
  if (frozen) return el("p.notice", `The deadline was ${exactly(deadline)}. These standings are frozen.`);
  return [
    paused && el("p.notice", "Rated games are paused, so the standings do not change."),
    deadline !== null && hint(`The deadline for uploads is ${exactly(deadline)}.`),
  ];
}

function standingsTable(ladder) {
  if (ladder.standings.length === 0) return [ladderNotice(ladder), el("p.notice", "No bot is on the ladder yet. The first upload that works will appear here.")];
  const rows = ladder.standings.map((row, place) => ({ ...asRow(row, row.name), place }));
  const note = (row) => (row.name === me.bot ? "yours" : row.staff ? "staff" : row.provisional ? "new" : null);
  const columns = [
    { title: "#", key: (row) => row.place, cell: (row) => row.rank },
    { title: unseen("Change"), kind: "centre", cell: rankChange },
    { title: "Bot", kind: "name", names: true, key: (row) => row.name, cell: (row) => botLabel({ ...row, display_name: note(row) }) },
    { title: "Version", kind: "number minor", key: (row) => row.version, cell: (row) => row.version },
    ...resultColumns(rows),
  ];
  return [
    ladderNotice(ladder),
    el("div.panel.flush", sortableTable("Standings", columns, rows, (row) => (row.name === me.bot ? "own" : null))),
    hint(
      `${count(ladder.games, "game")} so far. This page keeps itself up to date. Bars and ranges are 95% intervals`,
      ladder.by_points ? " of the mean points." : "; 400 points are odds of ten to one.",
      " A version marked new has had too few games for its rank to mean much.",
    ),
  ];
}

function standingsPage(route, leaving) {
  return [heading("Standings"), live("Loading the standings…", leaving, () => loadStandings(leaving), standingsTable, () => 2000)];
}

function headToHeadPage(route, leaving) {
  const draw = ({ names, meetings, entrants }) =>
    names.length < 2 ? hint("It takes two bots.") : headToHead(names.map(named), meetings, entrants).slice(1);
  return [heading("Head to head"), live("Counting the meetings…", leaving, () => get("api/head-to-head", {}, leaving), draw)];
}
