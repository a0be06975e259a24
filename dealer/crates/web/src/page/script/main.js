// The page header, signing in, and routing from the URL's hash: #page=…, #bot=… or #game=….

const EVERYONE = ["nobody", "student", "organiser"];
const PAGES = [
  { key: "standings", title: "Standings", make: standingsPage, roles: EVERYONE },
  { key: "head-to-head", title: "Head to head", make: headToHeadPage, roles: EVERYONE },
  { key: "games", title: "Games", make: gamesPage, roles: EVERYONE },
  { key: "my-bot", title: "My bot", make: myBotPage, roles: ["student"] },
  { key: "play", title: "Play", make: playPage, roles: ["student", "organiser"] },
  { key: "organiser", title: "Organiser", make: organiserPage, roles: ["organiser"] },
  { key: "private", make: privatePage, roles: ["student", "organiser"] },
];

const alerts = document.getElementById("alerts");
let visit = new AbortController();

function notYours() {
  if (me.role === "nobody") return [heading("Sign in first"), el("p", "Open the personal link that the organiser gave you.")];
  return [heading("This page is for someone else"), el("p", `You are signed in as ${me.name}.`)];
}

function openPage(route) {
  const key = route.has("game") ? "games" : route.get("page");
  const page = PAGES.find((one) => one.key === key) ?? PAGES[0];
  const make = route.has("game") ? replayPage : route.has("bot") ? botPage : page.roles.includes(me.role) ? page.make : notYours;
  const title = fill(document.querySelector("main"), make(route, visit.signal)).querySelector("h2");
  document.title = `${title.textContent} · ${me.game} ladder`;
  const tab = ({ key: own, title: words }) => el("a", { href: address({ page: own }), "aria-current": own === page.key ? "page" : null }, words);
  fill(document.getElementById("pages"), PAGES.filter((one) => one.title && one.roles.includes(me.role)).map(tab));
  scrollTo(0, 0);
  return title;
}

async function signOut() {
  try {
    await post("sign-out");
    rewriteAddress({ page: "standings" });
    await navigate();
  } catch (error) {
    fill(alerts, failed(error));
  }
}

function showMasthead() {
  document.querySelector("h1").textContent = `${me.game} ladder`;
  const facts = [
    me.cells.length > 1 ? `${whole(me.cells.length)} combinations of settings` : me.cells[0],
    me.timeout_ms !== null && `${duration(me.timeout_ms * 1000)} a reply`,
    me.role === "nobody" ? "to upload or play, open your personal link" : [el("bdi", me.name), " (", textButton("sign out", signOut), ")"],
  ];
  fill(document.getElementById("facts"), facts.filter(Boolean).map((fact) => el("li", fact)));
}

/** Takes the token out of the address first, so that Back does not show it. */
async function followSignInLink(token) {
  rewriteAddress({ page: "standings" });
  try {
    // A mail program may have taken the sign after a link for a part of it.
    await signIn(token.replace(/\W/g, "") || "none");
    Object.assign(me, await get("api/me", {}));
    if (me.role === "nobody") throw new Failure("Your browser refused the site's cookie. Allow cookies for this site, and open the link again.", 401);
    rewriteAddress({ page: me.role === "organiser" ? "organiser" : "my-bot" });
  } catch (error) {
    fill(alerts, failed(error));
  }
}

async function navigate() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const route = () => new URLSearchParams(location.hash.slice(1));
  remember("top", scrollY);
  enterHistoryEntry();
  fill(alerts);
  fill(document.querySelector("main"), waiting(route().has("sign-in") ? "Signing you in…" : "Loading…"));
  if (route().has("sign-in")) await followSignInLink(route().get("sign-in"));
  try {
    // Since the last page, a link may have been revoked or aliases turned on.
    Object.assign(me, await get("api/me", {}, signal));
  } catch (error) {
    if (!signal.aborted) fill(document.querySelector("main"), failed(error, " ", textButton("Try again", navigate)));
    return null;
  }
  showMasthead();
  return openPage(route());
}

addEventListener("hashchange", async () => (await navigate())?.focus({ preventScroll: true }));
navigate();
