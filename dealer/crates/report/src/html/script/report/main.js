// Starts the report.

import { heading } from "shared/dom.js";
import { headToHead } from "shared/head-to-head.js";
import { count, present, settingsWords, timeLimitWords } from "shared/numbers.js";
import { startRouter } from "shared/router.js";
import { botPage } from "report/bot.js";
import { settingsPage } from "report/comparisons.js";
import { bots, run } from "report/data.js";
import { gamesPage } from "report/games.js";
import { replayPage } from "report/replay-notes.js";
import { standingsPage } from "report/standings.js";

const title = document.title;

const pages = present([
  { key: "standings", title: "Standings", make: standingsPage },
  bots.length > 1 &&
    !run.by_points &&
    run.games > 0 && {
      key: "head-to-head",
      title: "Head to head",
      make: () => [heading("Head to head"), headToHead(bots, run.meetings, run.entrants)],
    },
  run.cells.length > 1 &&
    run.games > 0 && { key: "settings", title: "By settings", make: settingsPage },
  { key: "games", title: "Games", make: gamesPage },
]);

const facts = () => [
  count(run.entrants, "bot"),
  count(run.games, "game"),
  settingsWords(run.cells),
  ...Object.entries(run.rules).map(([key, value]) => `${key.replaceAll("_", " ")} ${value}`),
  run.games > 0 && `${run.mean_rounds.toFixed(1)} rounds a game`,
  timeLimitWords(run.timeout_ms),
  run.anonymous && "names hidden",
  run.seed !== null && `seed ${run.seed}`,
];

startRouter({ title: () => title, facts, pages: () => pages, botPage, replayPage });
