// What a referee's game has in place of cards and notebooks (scene.rs).

/** The referee's `show` at `position`. No seat sees it. The picture is an image, so nothing in it runs. */
function sceneView(sight, position) {
  const [, text, svg] = sight.game.scene.shows.findLast(([from]) => from <= position) ?? [];
  if (!sight.isAbove) return null;
  return [
    svg ? el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "The referee's picture of the game" }) : null,
    text ? el("pre", { tabindex: 0 }, text) : null,
  ];
}

/** The lines that one seat has been sent, the latest first. From above, it is the seat that has just moved. */
function messagesPanel(sight) {
  const { scene, steps } = sight.game;
  const [title, list] = [el("span"), el("ol.messages")];
  function show(position) {
    const seat = sight.eyes ?? steps[Math.min(position, steps.length) - 1]?.moves[0].seat ?? 0;
    const lines = scene.sent[seat].filter(([from]) => from <= position).reverse();
    fill(title, `Sent to seat ${seat}`);
    fill(list, lines.map(([from, line]) => el(from === position ? "li.now" : "li", el("code", line))));
  }
  return { element: panel(title, scrolling("Messages", list)), show };
}
