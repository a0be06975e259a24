// Parts of a page that load by themselves, and keep themselves up to date.

const waiting = (words) => el("p.waiting", words);
const failed = (error, ...more) => el("p.error", error.message, more);
const textButton = (words, click, label) => el("button.text-button", { type: "button", click, "aria-label": label }, words);

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
const dayAndTime = (seconds) => DAY_AND_TIME.format(seconds * 1000);
const exactly = (seconds) => new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });

/** Replaces the contents of `box`, but not the reader's place: focus, scrolling and what is unfolded. */
function refill(box, contents) {
  const all = (selector) => [...box.querySelectorAll(selector)];
  const identity = (one) => `${one.tagName} ${one.getAttribute("href") ?? one.ariaLabel ?? one.textContent}`;
  const focused = box.contains(document.activeElement) && identity(document.activeElement);
  const unfolded = all("details").map((one) => one.open);
  const scrolled = all(".scrolling, pre").map((one) => [one.scrollLeft, one.scrollTop]);
  fill(box, contents);
  all("details").forEach((one, index) => (one.open = unfolded[index] ?? one.open));
  all(".scrolling, pre").forEach((one, index) => one.scrollTo(...(scrolled[index] ?? [0, 0])));
  if (focused) all("a, button, select, summary, [tabindex]").find((one) => identity(one) === focused)?.focus({ preventScroll: true });
}

/**
 * A box that shows `draw(data)` for what `load()` gives, until `leaving` fires. `every(data)` is the
 * milliseconds until it loads again, if it is to. The box's `reload()` loads at once.
 */
function live(words, leaving, load, draw, every = () => null) {
  const [contents, trouble] = [el("div", waiting(words)), el("div", { role: "alert" })];
  let [shown, timer, latest] = [null, null, 0];

  function later(pause) {
    // A page that nobody sees asks for nothing, and nothing moves under text that is being copied.
    const isInUse = () => document.hidden || (!getSelection().isCollapsed && contents.contains(getSelection().anchorNode));
    if (pause) timer = setTimeout(() => (isInUse() ? later(pause) : reload()), pause);
  }

  async function reload() {
    clearTimeout(timer);
    const own = ++latest;
    const isCurrent = () => own === latest && !leaving.aborted;
    let data;
    try {
      data = await load();
    } catch (error) {
      if (!isCurrent()) return;
      if (shown === null) fill(contents);
      fill(trouble, failed(error, " ", error.mayPass ? "This page keeps trying." : textButton("Try again", reload)));
      later(error.mayPass && 3000);
      return;
    }
    if (!isCurrent()) return;
    fill(trouble);
    const text = JSON.stringify(data);
    if (text !== shown) refill(contents, draw(data));
    // Back returns to where the reader was, as soon as the page is long enough.
    if (shown === null && scrollY < recall("top")) scrollTo(0, recall("top"));
    shown = text;
    later(every(data));
  }

  leaving.addEventListener("abort", () => clearTimeout(timer));
  reload();
  return Object.assign(el("div", trouble, contents), { reload });
}
