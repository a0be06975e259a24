// What outlasts a page: Back, Forward and a reload bring each one back as it was left.

/** A browser may refuse storage, for example inside a course site's frame. */
function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`dealer-${key}`));
  } catch {
    return null;
  }
}

function store(storage, key, value) {
  try {
    window[storage].setItem(`dealer-${key}`, JSON.stringify(value));
  } catch {
    // The value then lasts until the page is closed.
  }
}

/** By history entry, what its address does not say: sort orders, scroll positions and so on. */
const memories = stored("sessionStorage", "memories") ?? {};
const current = { memory: {} };

const recall = (key) => current.memory[key];
const remember = (key, value) => (current.memory[key] = value);

/** Turns to the memory of the history entry that the browser is at. */
function enterHistoryEntry() {
  if (!history.state?.id) history.replaceState({ id: `${Date.now()}-${Math.random()}` }, "");
  current.memory = memories[history.state.id] ??= {};
}

/** Changes the address without opening a page or adding to the history. */
const rewriteAddress = (route) => history.replaceState(history.state, "", address(route));

const scrollBoxes = () => [document.scrollingElement, ...document.querySelectorAll("main .scrolling, main pre")];
const foldouts = () => [...document.querySelectorAll("main details")];

function rememberLayout() {
  remember("layout", {
    unfolded: foldouts().map((one) => one.open),
    scrolled: scrollBoxes().map((box) => [box.scrollLeft, box.scrollTop]),
  });
}

/** False if this history entry has not been seen before. */
function restoreLayout() {
  const layout = recall("layout");
  if (!layout) return false;
  foldouts().forEach((one, index) => (one.open = layout.unfolded[index]));
  scrollBoxes().forEach((box, index) => box.scrollTo(...(layout.scrolled[index] ?? [0, 0])));
  return true;
}

history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  rememberLayout();
  store("sessionStorage", "memories", memories);
});
