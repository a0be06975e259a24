// A game against a bot. The site sends what the keyboard would show, and takes what would be typed.

import {
  el,
  fill,
  heading,
  hint,
  indexChoices,
  link,
  nameChoices,
  panel,
  scrolling,
  targetOf,
} from "shared/dom.js";
import { seatResult } from "shared/games.js";
import { Notebook, notebookPanel } from "shared/notebook.js";
import { range } from "shared/numbers.js";
import { cardRow } from "shared/table-view.js";
import { actionForm, choice, outcomeBox } from "site/forms.js";
import { winnersOf } from "site/games.js";
import { liveBox, textButton, waiting } from "site/live.js";
import { get, me, post } from "site/requests.js";
import { loadStandings } from "site/standings.js";

/** @import { GameEnd, GameView, Standings } from "rust-types" */

/**
 * Shows the cards that the notebook has proven to be in a place, and card backs for the rest.
 * Column 0 is the solution.
 * @param {GameView} view
 * @param {Notebook | null} notebook
 * @param {number} column
 */
function knownCards(view, notebook, column) {
  const proven = notebook && column < notebook.columns ? notebook.proven(column) : [];
  return cardRow(range(view.sizes[column] ?? 0).map((index) => proven[index] ?? null));
}

/**
 * @param {GameView} view
 * @param {Notebook | null} notebook
 */
function playingTable(view, notebook) {
  const { end } = view;
  /** @param {number} seat */
  const seatBoxOf = (seat) =>
    el(
      seat === view.seat && view.prompt ? "div.seat.on-turn" : "div.seat",
      el(
        "div.who",
        el("span.bot", el("bdi", seat === view.seat ? "You" : view.opponent)),
        el("small", `seat ${seat}`),
        end && "winners" in end && !me.by_points && seatResult(end, seat),
      ),
      knownCards(view, notebook, seat + 1),
    );
  const others = range(view.seats - 1).map((step) => (view.seat + 1 + step) % view.seats);
  return el(
    "div.felt.playing-table",
    el("div.seats", others.map(seatBoxOf)),
    el(
      "div.middle",
      el("div.solution", notebook && [el("small", "Solution"), knownCards(view, notebook, 0)]),
      el(
        "div.narration",
        { tabindex: 0, role: "group", "aria-label": "The latest moves" },
        view.news.map((text) => el("p", text)),
      ),
    ),
    el("div.seats.near", seatBoxOf(view.seat)),
  );
}

/**
 * @param {GameView} view
 * @param {Notebook | null} notebook
 */
function ownNotebook(view, notebook) {
  if (!notebook) return null;
  /** @param {number} seat */
  const name = (seat) => (seat === view.seat ? "your seat" : `seat ${seat}`);
  const part = notebookPanel({
    isAbove: false,
    viewerSeat: view.seat,
    notebooks: range(view.seats).map((seat) => (seat === view.seat ? notebook : null)),
    name,
    label: (seat) => el("span", name(seat)),
    knows: (seat) => seat === view.seat,
    title: () => "",
    game: { steps: [], solution: [] },
  });
  part.show(0);
  return part.element;
}

/**
 * Buttons for the answers on offer, and a line for typing any other.
 * @param {GameView} view
 * @param {(text: string) => void} send
 */
function movePanel(view, send) {
  const typed = el("input", {
    name: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  /** @type {Set<string>} */
  const chosen = new Set();
  /**
   * @param {string} answer
   * @param {HTMLElement} button
   */
  function toggle(answer, button) {
    if (!chosen.delete(answer)) chosen.add(answer);
    button.ariaPressed = String(chosen.has(answer));
    typed.value = [...chosen].join(", ");
  }
  /** @param {string} answer */
  const sender = (answer) =>
    el("button.button", { type: "button", click: () => send(answer) }, answer);
  /** @param {string} answer */
  const toggler = (answer) =>
    el(
      "button.button",
      {
        type: "button",
        "aria-pressed": "false",
        click: (event) => toggle(answer, targetOf(event)),
      },
      answer,
    );
  const words = [...`${view.question} ${view.prompt}`.matchAll(/`([a-z]+)`/g)].map(
    (match) => match[1],
  );
  // The question's first line goes above the buttons and the rest below. If that line ends with a
  // phrase that introduces the rest, the phrase goes below too.
  const [first, ...rest] = view.question.split("\n");
  const [, headline, lead] = (rest.length > 0 && first.match(/^(.*\.) ([^.]*:)$/)) || [
    null,
    first,
    null,
  ];
  const notes = lead ? [lead, ...rest] : rest;
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    send(typed.value);
  }
  return el(
    "form.panel.move",
    { submit },
    el("p", el("b", headline)),
    view.advice ? el("p.error", view.advice) : null,
    el("p.prompt", { id: "prompt" }, el("b", view.prompt?.replaceAll("`", ""))),
    el(
      "div.answers",
      { role: "group", "aria-labelledby": "prompt" },
      view.answers.map(view.several ? toggler : sender),
      [...new Set(words)].map(sender),
    ),
    el(
      "div.fields",
      el("label", view.answers.length > 0 ? "Or type it" : "Your answer", typed),
      el("button.button.primary", "Send"),
    ),
    notes.length > 0 && el("pre", notes.join("\n")),
  );
}

/**
 * @param {GameEnd} end
 * @param {number} seat
 */
function endPanel(end, seat) {
  if ("failure" in end) return el("p.error", end.failure);
  const words = winnersOf(end).includes(seat)
    ? "You won."
    : winnersOf(end).length > 0
      ? "You lost."
      : "The game is over.";
  return el(
    "div.panel.move",
    el("p", el("b", words), " ", link({ game: "own" }, "Watch the replay, with everyone's cards")),
  );
}

/**
 * @param {string | null} wanted
 * @param {AbortSignal} leaving
 * @param {(view: GameView | null) => void} started
 */
function newGameForm(wanted, leaving, started) {
  /** @param {Record<string, string>} values */
  async function send({ opponent, cell }) {
    started(await post("api/table", { opponent, cell }));
  }
  /** @param {Standings} standings */
  function draw({ standings }) {
    if (standings.length === 0) return hint("There is no bot to play against yet.");
    return actionForm(
      "Deal",
      "Starting the bots…",
      [
        choice("Opponent", "opponent", nameChoices(standings.map(({ name }) => name)), wanted),
        me.cells.length > 1 && choice("Settings", "cell", indexChoices(me.cells)),
      ],
      send,
    );
  }
  return panel(
    "New game",
    liveBox("Loading the bots…", leaving, () => loadStandings(leaving), draw),
    hint(
      "The opponent takes every other seat. The game does not count, and it ends if you make no move for 15 minutes.",
    ),
  );
}

/**
 * @param {URLSearchParams} route
 * @param {AbortSignal} leaving
 */
export function playPage(route, leaving) {
  const [outcome, formSlot, spoken] = [
    outcomeBox(),
    el("div"),
    el("p.unseen", { "aria-live": "polite" }),
  ];
  /**
   * The view that a request has just returned, which saves asking for it again.
   * @type {GameView | null | undefined}
   */
  let fresh;
  let [wasTyping, wantsFocus] = [false, false];

  /**
   * @param {GameView | null} view
   * @returns {Promise<void>}
   */
  function show(view) {
    [fresh, wantsFocus] = [view, true];
    return table.reload();
  }
  async function load() {
    const view = fresh === undefined ? await get("api/table", {}, leaving) : fresh;
    fresh = undefined;
    return view;
  }
  /**
   * @param {string} turn
   * @param {string} text
   */
  function send(turn, text) {
    wasTyping = document.activeElement?.matches(".move input") ?? false;
    outcome.run("Sending your move…", async () =>
      show(await post("api/table/answer", { turn, text })),
    );
  }
  const leave = () => outcome.run("Leaving…", async () => show(await post("api/table/leave", {})));

  function focusMove() {
    const first = wasTyping
      ? ".move input, .move a"
      : ".move .answers button, .move input, .move a";
    const target = wantsFocus && table.querySelector(first);
    if (!(target instanceof HTMLElement)) return;
    wantsFocus = false;
    target.focus();
  }

  /** @param {GameView | null} view */
  function draw(view) {
    const isPlaying = view !== null && view.end === null;
    if (isPlaying) fill(formSlot);
    else if (!formSlot.firstChild)
      fill(formSlot, newGameForm(route.get("opponent") ?? view?.opponent ?? null, leaving, show));
    if (view === null) return null;
    const words = view.advice || view.news.join(" ");
    if (spoken.textContent !== words) fill(spoken, words);
    queueMicrotask(focusMove);
    const notebook = view.notebook && new Notebook(view.notebook, 0).at(0);
    const move = view.end
      ? endPanel(view.end, view.seat)
      : view.prompt
        ? movePanel(view, (text) => send(view.turn, text))
        : el("div.panel", waiting("The bots are thinking…"));
    const story = el(
      "ol.story",
      view.story.toReversed().map((text) => el("li", text)),
    );
    return [
      el(
        "div.replay.in-play",
        el("div.stage", playingTable(view, notebook), move),
        el("div.notes", ownNotebook(view, notebook)),
        el("div.log", panel("The game so far", scrolling("The game so far", story))),
      ),
      isPlaying && el("p", textButton("Leave this game", leave)),
    ];
  }

  const table = liveBox(
    "Looking for your game…",
    leaving,
    load,
    draw,
    (view) => view && !view.end && !view.prompt && 400,
  );
  return [heading("Play"), formSlot, el("div", table, outcome), spoken];
}
