// A seat's notebook: the chance, from what it was told, that each card is in each place.

class Notebook {
  /** See notebooks.rs for the format. */
  constructor({ cards, columns, frames, thinned }, seat) {
    Object.assign(this, { cards, columns, frames: frames[seat], isThinned: thinned.includes(seat) });
    this.cells = new Uint8Array(cards.length * columns);
    this.applied = 0;
  }

  /** Turns to the latest frame that is not after `position`. */
  at(position) {
    if (this.frames[this.applied - 1]?.[0] > position) {
      this.cells.fill(0);
      this.applied = 0;
    }
    for (; this.frames[this.applied]?.[0] <= position; this.applied++) {
      const [steps, isExact, changes] = this.frames[this.applied];
      Object.assign(this, { steps, isExact });
      let place = 0;
      for (const change of changes) {
        if (change < 0) place -= change;
        else this.cells[place++] = change;
      }
    }
    return this;
  }

  /** In percent. Column 0 is the solution, and the seats follow. */
  chance(card, column) {
    return this.cells[card * this.columns + column];
  }

  proven(column) {
    return this.cards.filter((_, card) => this.chance(card, column) === 100);
  }
}

/** The columns to show: from above, each seat's view of the solution; otherwise one seat's view of
    every place. */
function notebookColumns(sight) {
  const { notebooks, eyes } = sight;
  if (sight.isAbove) {
    return notebooks.flatMap((notebook, seat) => (notebook ? [{ seat, notebook, column: 0 }] : []));
  }
  const notebook = notebooks[eyes];
  return range(notebook?.columns ?? 0).map((column) => ({ seat: column > 0 ? column - 1 : null, notebook, column }));
}

function paintChance(cell, chance, isNews) {
  cell.textContent = chance === 100 ? "✓" : chance === 0 ? "·" : chance;
  cell.ariaLabel = chance === 100 ? "proven" : chance === 0 ? "ruled out" : `${chance}%`;
  cell.style.setProperty("--chance", `${chance}%`);
  cell.classList.toggle("strong", chance > 75);
  cell.classList.toggle("news", isNews);
}

function notebookPanel(sight) {
  const title = sight.isAbove ? "Who suspects what" : `The notebook of ${sight.name(sight.eyes)}`;
  const columns = notebookColumns(sight);
  const { moreAdvice } = sight.game;
  if (columns.length === 0) {
    const wasAbsent = sight.game.steps.some(({ round, moves }) => round === 0 && moves[0].forfeit && sight.knows(moves[0].seat));
    const why = wasAbsent ? "A seat that forfeits before play is told nothing." : ["There was no room for it in this file. ", moreAdvice];
    return { element: panel(title, hint(why)), show() {} };
  }
  const { cards } = columns[0].notebook;
  const isCrowded = columns.length > (cards.every((card) => card.length < 5) ? 7 : 5);
  const seatTitle = (seat) =>
    isCrowded ? [unseen("Seat "), seat] : sight.isAbove ? sight.label(seat) : `Seat ${seat}`;
  const header = ({ seat }) =>
    seat === null
      ? el("th.of-solution", { scope: "col" }, "Solution")
      : el("th", { scope: "col", title: sight.name(seat) }, seatTitle(seat));
  const cells = cards.map(() => columns.map(({ column }) => el(column === 0 ? "td.of-solution" : "td")));
  const row = (card, index) => {
    const isMarked = sight.isAbove && sight.game.solution.includes(card);
    return el(isMarked ? "tr.marked" : "tr", el("th", { scope: "row" }, card, isMarked && unseen(", in the solution")), cells[index]);
  };
  const table = el("table.notebook", { "aria-label": title, css: { "--columns": columns.length } },
    el("thead", el("tr", el("th", { scope: "col" }, unseen("Card")), columns.map(header))),
    el("tbody", cards.map(row)));
  const caveat = hint();
  const painted = cards.map(() => []);
  let [outlined, shownPosition] = [[], null];

  function show(position) {
    outlined.forEach((cell) => cell.classList.remove("news"));
    outlined = [];
    columns.forEach(({ notebook, column }, place) => {
      notebook.at(position);
      cards.forEach((_, card) => {
        const chance = notebook.chance(card, column);
        if (chance === painted[card][place]) return;
        const isNews = position - 1 === shownPosition && chance % 100 === 0;
        paintChance(cells[card][place], chance, isNews);
        painted[card][place] = chance;
        if (isNews) outlined.push(cells[card][place]);
      });
    });
    shownPosition = position;
    const notebooks = columns.map(({ notebook }) => notebook);
    const age = sight.isAbove ? "" : `; this is from: ${sight.title(notebooks[0].steps).toLowerCase()}`;
    const isThinned = notebooks.some((one) => one.isThinned) || (sight.isAbove && sight.notebooks.includes(null));
    fill(caveat,
      notebooks.some((one) => !one.isExact) && "These chances are estimates. ",
      isThinned && [`This file has room for only some ${sight.isAbove ? "seats or " : ""}rounds${age}. `, moreAdvice]);
  }
  const meaning = sight.isAbove
    ? "Each seat's chance, in percent, that a card is in the solution, from all that it was told."
    : "The chance, in percent, of each card's place, from all that this seat was told.";
  return { element: panel(title, scrolling(title, table), hint(meaning, isCrowded && " The numbered columns are the seats.", " ✓ is proven and ·\u00a0ruled out."), caveat), show };
}
