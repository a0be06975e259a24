// The page header, and routing from the URL's hash: #page=…, #bot=… or #game=….

const PAGES = [
  { key: "standings", title: "Standings", make: standingsPage },
  bots.length > 1 && run.games > 0 && { key: "head-to-head", title: "Head to head", make: () => headToHead(bots, run.meetings, run.entrants) },
  run.cells.length > 1 && run.games > 0 && { key: "settings", title: "By settings", make: settingsPage },
  { key: "games", title: "Games", make: gamesPage },
].filter(Boolean);

const reportTitle = document.title;
let visit = new AbortController();

function openPage() {
  visit.abort();
  visit = new AbortController();
  enterHistoryEntry();
  const route = new URLSearchParams(location.hash.slice(1));
  const key = route.has("game") ? "games" : route.get("page");
  const page = PAGES.find((one) => one.key === key) ?? PAGES[0];
  const contents = route.has("game") ? replayPage(route, visit.signal) : route.has("bot") ? botPage(route.get("bot")) : page.make(route);
  const title = fill(document.querySelector("main"), contents).querySelector("h2");
  document.title = `${title.textContent} · ${reportTitle}`;
  document.querySelectorAll("#pages a").forEach((tab, index) => (tab.ariaCurrent = PAGES[index] === page ? "page" : null));
  if (!restoreLayout()) {
    scrollTo(0, 0);
    if (route.get("show") === "faults") document.getElementById("faults")?.scrollIntoView();
  }
  return title;
}

function showMasthead() {
  const facts = [
    count(run.entrants, "bot"),
    count(run.games, "game"),
    run.cells.length > 1 ? `${whole(run.cells.length)} combinations of settings` : run.cells[0],
    Object.entries(run.rules).map(([key, value]) => `${key.replaceAll("_", " ")} ${value}`),
    run.games > 0 && `${run.mean_rounds.toFixed(1)} rounds a game`,
    run.timeout_ms !== null && `${duration(run.timeout_ms * 1000)} a reply`,
    run.anonymous && "names hidden",
    run.seed !== null && `seed ${run.seed}`,
  ];
  fill(document.getElementById("facts"), facts.flat().filter(Boolean).map((fact) => el("li", fact)));
  fill(document.getElementById("pages"), PAGES.map(({ key, title }) => link({ page: key }, title)));
}

addEventListener("hashchange", () => {
  rememberLayout();
  openPage().focus({ preventScroll: true });
});

showMasthead();
openPage();
