// A bot's rating over time, with its interval. Each version has its own stretch.

function shape(tag, points) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  if (points) element.setAttribute("points", points.map((point) => point.join(",")).join(" "));
  return element;
}

/** Each of `history` is `[time, version, games, rating, low, high]`, the oldest first. */
function historyChart(history, measure) {
  if (history.length === 0) return hint("It has no result yet.");
  const points = history.map(([time, version, , value, low, high]) => ({ time, version, value, low, high }));
  const [first, last] = [points[0], points.at(-1)];
  const stretches = [...new Set(points.map((point) => point.version))].map((version) => points.filter((point) => point.version === version));
  // The wide intervals of a version's first games would flatten all the rest.
  const ends = [...points.map((point) => point.value), ...stretches.flatMap((own) => [own.at(-1).low, own.at(-1).high])];
  const margin = (Math.max(...ends) - Math.min(...ends)) / 8 || 1;
  const [bottom, top] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
  // The last tenth shows the latest result, which holds until now.
  const x = (time) => (last.time > first.time ? ((time - first.time) / (last.time - first.time)) * 90 : 0);
  const y = (value) => 100 - ((Math.min(top, Math.max(bottom, value)) - bottom) / (top - bottom)) * 100;

  const svg = shape("svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  const labels = stretches.map((own, index) => {
    const [from, to] = [x(own[0].time), index + 1 < stretches.length ? x(stretches[index + 1][0].time) : 100];
    const line = (key) => [...own.map((point) => [x(point.time), y(point[key])]), [to, y(own.at(-1)[key])]];
    svg.append(shape("polygon", [...line("high"), ...line("low").reverse()]), shape("polyline", line("value")));
    return el("span", { css: { left: `${from}%`, "max-width": `${Math.max(to - from, 0)}%` } }, `v${own[0].version}`);
  });
  const format = (value) => (top - bottom > 20 ? value.toFixed(0) : value.toPrecision(3));
  const words = `${measure} from ${format(first.value)} on ${dayAndTime(first.time)} to ${format(last.value)} on ${dayAndTime(last.time)}`;
  return el("div.history", { role: "img", "aria-label": words },
    el("div.ticks", range(5).map((step) => el("span", format(top - ((top - bottom) * step) / 4)))),
    el("div.plot", svg, labels),
    el("div.ends", el("span", dayAndTime(first.time)), el("span", dayAndTime(last.time))));
}
