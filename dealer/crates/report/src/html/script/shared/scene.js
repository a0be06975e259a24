// What a referee's game has in place of cards and notebooks (scene.rs).

import { el, fill, panel, scrolling } from "shared/dom.js";

/** @import { Viewpoint } from "shared/viewpoint.js" */

/**
 * Draws the referee's `show` at `position`, but only in the view from above. The SVG is put in an
 * `img` element, where scripts in it cannot run.
 * @param {Viewpoint} viewpoint
 * @param {number} position
 */
export function sceneView(viewpoint, position) {
  const [, text, svg] = viewpoint.game.scene?.shows.findLast(([from]) => from <= position) ?? [];
  if (!viewpoint.isAbove) return null;
  return [
    svg
      ? el("img", {
          src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
          alt: "The referee's picture of the game",
        })
      : null,
    text ? el("pre", { tabindex: 0 }, text) : null,
  ];
}

/**
 * Lists the lines that one seat has been sent, the latest first. In the view from above, that is the
 * seat that has just moved.
 * @param {Viewpoint} viewpoint
 */
export function messagesPanel(viewpoint) {
  const { scene, steps } = viewpoint.game;
  const [title, list] = [el("span"), el("ol.messages")];
  /** @param {number} position */
  function show(position) {
    const seat =
      viewpoint.viewerSeat ?? steps[Math.min(position, steps.length) - 1]?.moves[0].seat ?? 0;
    const lines = (scene?.sent[seat] ?? []).filter(([from]) => from <= position).reverse();
    fill(title, `Sent to seat ${seat}`);
    fill(
      list,
      lines.map(([from, line]) => el(from === position ? "li.now" : "li", el("code", line))),
    );
  }
  return { element: panel(title, scrolling("Messages", list)), show };
}
