// The plotted gauges over the whole game, with a cursor at the step shown.

const PLOT = { width: 420, height: 170, left: 30, right: 10, top: 10, bottom: 22 };
const DASHES = ["none", "7 4", "2 3", "9 3 2 3"];
const MOST_TICKS = 8;

/** Draws the plot in a panel, and returns the function that moves its cursor. */
function drawPlot(panel, track, seats, goTo) {
  panel.hidden = !track.plot.length;
  if (panel.hidden) return () => {};
  const { width, height, left, right, top, bottom } = PLOT;
  const values = track.plot.flatMap((series) => series.points.map(([, value]) => value));
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  const x = (at) => left + ((width - left - right) * at) / Math.max(track.last, 1);
  const y = (value) => height - bottom - ((height - top - bottom) * (value - low)) / (high - low);

  const levels = [...new Set([low, Math.round((low + high) / 2), high])].flatMap((value) => [
    draw("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
    draw("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value),
  ]);
  const every = Math.ceil(track.turns.length / MOST_TICKS);
  const ticks = track.turns
    .filter((_, index) => index % every === 0)
    .map((at) => draw("text", { x: x(at), y: height - 5 }, track.steps[at].turn));
  const stroke = (series, index, d) =>
    coloured(
      draw("path", { class: "series", d, "stroke-dasharray": DASHES[index % DASHES.length] }),
      seats,
      series.seat,
    );
  const lines = track.plot.map((series, index) => {
    const [[start, first], ...later] = series.points;
    const stairs = later.map(([at, value]) => `H${x(at)}V${y(value)}`).join("");
    return stroke(series, index, `M${x(start)} ${y(first)}${stairs}H${x(track.last)}`);
  });
  const cursor = draw("line", { class: "cursor", y1: top - 6, y2: height - bottom + 4 });
  const names = [...new Set(track.plot.map((series) => series.name))].join(", ");
  const title = track.turns.length ? `${names}, by turn` : names;
  const picture = draw(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    [...levels, ...ticks, ...lines, cursor],
  );
  picture.addEventListener("click", (click) => {
    const box = picture.getBoundingClientRect();
    const across = (((click.clientX - box.left) * width) / box.width - left) / (width - left - right);
    goTo(Math.round(Math.min(Math.max(across, 0), 1) * track.last));
  });

  const readings = track.plot.map(() => make("b"));
  const keys = track.plot.map((series, index) => {
    const owner = seats.find((seat) => seat.name === series.seat)?.title;
    const sample = draw("svg", { viewBox: "0 0 28 8" }, stroke(series, index, "M0 4H28"));
    const label = owner && names === series.name ? owner : `${owner ?? ""} ${series.name}`;
    return make("li", sample, label, " ", readings[index]);
  });
  panel.querySelector("h3").textContent = title;
  fill(panel.querySelector(".lines"), picture, make("ul.key", keys));

  return (at) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(at));
    track.plot.forEach(({ points }, index) => {
      readings[index].textContent = points.findLast(([step]) => step <= at)?.[1] ?? "";
    });
  };
}
