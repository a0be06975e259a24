// Starts the site's page, and signs the visitor in and out.

import { el, element, fill, heading } from "shared/dom.js";
import { rewriteAddress } from "shared/navigation.js";
import { settingsWords, timeLimitWords } from "shared/numbers.js";
import { currentRoute, startRouter } from "shared/router.js";
import { botPage } from "site/bot.js";
import { gamesPage, replayPage } from "site/games.js";
import { failed, textButton, waiting } from "site/live.js";
import { myBotPage } from "site/my-bot.js";
import { organiserPage } from "site/organiser.js";
import { playPage } from "site/play.js";
import { privatePage } from "site/private.js";
import { Failure, get, me, post, signIn } from "site/requests.js";
import { headToHeadPage, standingsPage } from "site/standings.js";

/** @import { Role } from "rust-types" */
/** @import { Page } from "shared/types" */

/** @type {Role[]} */
const EVERYONE = ["nobody", "student", "organiser"];

/** @type {(Page & {roles: Role[]})[]} */
const PAGES = [
  { key: "standings", title: "Standings", make: standingsPage, roles: EVERYONE },
  { key: "head-to-head", title: "Head to head", make: headToHeadPage, roles: EVERYONE },
  { key: "games", title: "Games", make: gamesPage, roles: EVERYONE },
  { key: "my-bot", title: "My bot", make: myBotPage, roles: ["student"] },
  { key: "play", title: "Play", make: playPage, roles: ["student", "organiser"] },
  { key: "organiser", title: "Organiser", make: organiserPage, roles: ["organiser"] },
  { key: "private", make: privatePage, roles: ["student", "organiser"] },
];

function forbiddenPage() {
  if (me.role === "nobody")
    return [
      heading("Sign in first"),
      el("p", "Open the personal link that the organiser gave you."),
    ];
  return [heading("This page is for someone else"), el("p", `You are signed in as ${me.name}.`)];
}

async function signOut() {
  try {
    await post("sign-out", {});
    rewriteAddress({ page: "standings" });
    await navigate();
  } catch (error) {
    fill(element("#alerts"), failed(error));
  }
}

/**
 * Takes the token out of the address first, so that Back does not show it.
 * @param {string} token
 */
async function followSignInLink(token) {
  rewriteAddress({ page: "standings" });
  try {
    // A mail program may have included the punctuation after the link in it.
    await signIn(token.replace(/\W/g, "") || "none");
    Object.assign(me, await get("api/me", {}));
    if (me.role === "nobody")
      throw new Failure(
        "Your browser refused the site's cookie. Allow cookies for this site, and open the link again.",
        401,
      );
    rewriteAddress({ page: me.role === "organiser" ? "organiser" : "my-bot" });
  } catch (error) {
    fill(element("#alerts"), failed(error));
  }
}

/**
 * Finds out who the visitor is. Since the last page, a link may have been revoked or aliases turned on.
 * @param {AbortSignal} leaving
 * @param {() => void} retry
 */
async function prepare(leaving, retry) {
  const token = currentRoute().get("sign-in");
  fill(element("#alerts"));
  fill(element("main"), waiting(token === null ? "Loading…" : "Signing you in…"));
  if (token !== null) await followSignInLink(token);
  try {
    Object.assign(me, await get("api/me", {}, leaving));
    return true;
  } catch (error) {
    if (!leaving.aborted) fill(element("main"), failed(error, " ", textButton("Try again", retry)));
    return false;
  }
}

const navigate = startRouter({
  prepare,
  title: () => `${me.game} ladder`,
  facts: () => [
    settingsWords(me.cells),
    timeLimitWords(me.timeout_ms),
    me.role === "nobody"
      ? "to upload or play, open your personal link"
      : [el("bdi", me.name), " (", textButton("sign out", signOut), ")"],
  ],
  pages: () =>
    PAGES.map((page) =>
      page.roles.includes(me.role) ? page : { key: page.key, make: forbiddenPage },
    ),
  botPage,
  replayPage,
});
