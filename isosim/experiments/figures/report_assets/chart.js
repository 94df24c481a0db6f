// Draws a view of the sweep with Plotly.
"use strict";

const chart = document.getElementById("chart");
const machines = unique(allPoints.map((point) => keyOf("machine", point)));
const OUR_SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon"];
const PUBLISHED_SYMBOLS = ["star", "cross", "x", "hexagram", "hourglass", "bowtie"];
const MEASURED_SYMBOLS = ["diamond", "cross", "x"];
const MAX_MARKS = 2000;
const MAX_LINES = 12;
// On a linear axis, a published figure this many times our largest would squeeze our points.
const PUBLISHED_REACH = 4;

// Plotly reads its own kind of markup in every text.
const plain = (text) => String(text).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const hover = (lines) => lines.map((line) => plain(line.slice(0, 80))).join("<br>");
const colourOf = (machine) => data.colours[machines.indexOf(machine) % data.colours.length];

function extent(values) {
  return values.reduce(([low, high], one) => [Math.min(low, one), Math.max(high, one)], [Infinity, -Infinity]);
}

// One point for each cell of a grid over what is in sight, as the others would lie under it.
function thinned(points, view) {
  if (points.length <= MAX_MARKS) return points;
  const [column, row] = ["x", "y"].map((side) => {
    const place = (point) => (view.log[side] ? Math.log10 : Number)(figure(view[side], point));
    const [low, high] = view.zoom[side] ?? extent(points.map(place));
    return (point) => (place(point) - low) / (high - low || 1);
  });
  let kept = points.filter((point) => [column(point), row(point)].every((at) => at >= 0 && at <= 1));
  for (let cells = 400; kept.length > MAX_MARKS; cells *= 0.7) {
    const spot = (point) => Math.round(column(point) * cells) * 1000 + Math.round(row(point) * cells);
    kept = [...groupBy(kept, spot).values()].map(([first]) => first);
  }
  return kept;
}

function pointTrace(machine, points, view, onFront) {
  const symbol = OUR_SYMBOLS[machines.indexOf(machine) % OUR_SYMBOLS.length];
  const colour = colourOf(machine);
  const bars = (name) => ({
    visible: onFront,
    array: points.map((point) => figure(name, point) * (cell("errors", point)[name] ?? 0)),
    color: `${colour}55`,
    thickness: 1,
    width: 0,
  });
  const figures = (point) => [view.x, view.y].map((name) => `${name} ${readable(figure(name, point))}`);
  return {
    name: `${plain(machine)}, ${onFront ? "Pareto front" : "off the front"}`,
    meta: onFront ? "front" : "dominated",
    mode: "markers",
    x: points.map((point) => figure(view.x, point)),
    y: points.map((point) => figure(view.y, point)),
    customdata: points.map((point) => data.ids[point]),
    hovertext: points.map((point) => hover([...describe(point), ...figures(point)])),
    hoverinfo: "text",
    error_x: bars(view.x),
    error_y: bars(view.y),
    opacity: onFront ? 1 : 0.45,
    marker: {
      symbol,
      size: onFront ? 10 : 6,
      color: points.map((point) => (isExtrapolated(point, [view.x, view.y]) ? "#fff" : colour)),
      line: { color: colour, width: onFront ? 2 : 1 },
    },
  };
}

function publishedTraces(rows, view) {
  return [...groupBy(rows, (row) => row.source)].map(([source, own], at) => ({
    name: `${plain(source)} (published)`,
    meta: "published",
    mode: "markers",
    x: own.map((row) => row[view.x]),
    y: own.map((row) => row[view.y]),
    hovertext: own.map((row) => hover([row.label, source, row.problem])),
    hoverinfo: "text",
    marker: { symbol: PUBLISHED_SYMBOLS[at % PUBLISHED_SYMBOLS.length], size: 9, color: "#111" },
  }));
}

// Each measurement, with a dotted line to its estimate. Other tools get a trace of their own.
function measuredTraces(points, view) {
  const byTools = groupBy(points, (point) => `${measured("basis", point)} by ${measured("tool", point)}`);
  const link = (name) => points.flatMap((point) => [figure(name, point), measured(name, point), null]);
  const line = { color: "#555", width: 1, dash: "dot" };
  const links = { x: link(view.x), y: link(view.y), line, mode: "lines", hoverinfo: "skip", showlegend: false };
  const figures = (point) =>
    [view.x, view.y].map((name) => `${measured("basis", point)} ${name} ${readable(measured(name, point))}`);
  const marks = [...byTools].map(([tools, own], at) => ({
    name: plain(tools),
    meta: "measured",
    mode: "markers",
    x: own.map((point) => measured(view.x, point)),
    y: own.map((point) => measured(view.y, point)),
    customdata: own.map((point) => data.ids[point]),
    hovertext: own.map((point) => hover([...describe(point), ...figures(point)])),
    hoverinfo: "text",
    marker: { symbol: MEASURED_SYMBOLS[at % MEASURED_SYMBOLS.length], size: 10, color: "#b2182b" },
  }));
  return points.length ? [links, ...marks] : [];
}

// A design without area is a line across the area axis, which a hidden axis from 0 to 1 spans.
function levelTrace(level, side, view) {
  const other = side === "x" ? "y" : "x";
  const along = Array.from({ length: 41 }, (_, at) => at / 40);
  return {
    name: `${plain(level.label.slice(0, 70))}: ${readable(level[view[side]])}, without area`,
    meta: "level",
    mode: "lines",
    [side]: along.map(() => level[view[side]]),
    [other]: along,
    [`${other}axis`]: `${other}2`,
    customdata: along.map(() => level.id),
    hovertext: hover([level.label]),
    hoverinfo: "text",
    line: { color: level.colour ?? "#555", width: level.id ? 1.5 : 1, dash: level.id ? "dash" : "dot" },
  };
}

// Returns notes on what is left out.
function drawChart(view) {
  const notes = [];
  const has = (value, side) => value !== null && (value > 0 || !view.log[side]);
  const drawable = (point) => ["x", "y"].every((side) => has(figure(view[side], point), side));
  const front = view.front.filter(drawable);
  const onFront = new Set(front);
  const others = view.feasible.filter((point) => drawable(point) && !onFront.has(point));
  const marks = thinned(others, view);
  if (marks.length < others.length) {
    notes.push(`${readable(marks.length)} of ${readable(others.length)} points off the front are drawn; zoom in for more.`);
  }
  const byMachine = (points) => [...groupBy(points, (point) => keyOf("machine", point))];
  const traces = byMachine(marks).map(([machine, points]) => pointTrace(machine, points, view, false));
  if (view.objectives.length === 2) {
    const [x, y] = [view.x, view.y].map((name) => front.map((point) => figure(name, point)));
    const line = { shape: "hv", color: "#777", width: 1 };
    traces.push({ x, y, line, mode: "lines", hoverinfo: "skip", showlegend: false });
  }

  const largest = Object.fromEntries(
    ["x", "y"].map((side) => [side, extent(view.feasible.map((point) => figure(view[side], point)))[1]]),
  );
  const inReach = (row, side) =>
    view.log[side] || !(largest[side] > 0) || row[view[side]] <= PUBLISHED_REACH * largest[side];
  const near = view.published.filter((row) => inReach(row, "x") && inReach(row, "y"));
  if (near.length < view.published.length) {
    notes.push(`Published designs off this scale, which log axes show: ${view.published.length - near.length}.`);
  }
  const marked = near.filter((row) => has(row[view.x], "x") && has(row[view.y], "y"));
  traces.push(...publishedTraces(marked, view));
  traces.push(...byMachine(front).map(([machine, points]) => pointTrace(machine, points, view, true)));
  const isPlaced = (point) => ["x", "y"].every((side) => has(measured(view[side], point), side));
  if (view.group.drawsMeasured) traces.push(...measuredTraces(view.confirmed.filter(isPlaced), view));

  const free = ["x", "y"].filter((side) => !data.axes[view[side]].needsArea);
  if (free.length === 1) {
    const [side] = free;
    const name = view[side];
    const sign = data.axes[name].maximise ? -1 : 1;
    const ours = view.feasible
      .filter((point) => AREAS.every((area) => figure(area, point) === null) && has(figure(name, point), side))
      .sort((a, b) => sign * (figure(name, a) - figure(name, b)));
    if (ours.length > MAX_LINES) notes.push(`The best ${MAX_LINES} of ${ours.length} designs without area are drawn.`);
    const levels = ours.slice(0, MAX_LINES).map((point) => ({
      [name]: figure(name, point),
      id: data.ids[point],
      label: describe(point).join(", ") || keyOf("machine", point),
      colour: colourOf(keyOf("machine", point)),
    }));
    for (const row of near.filter((one) => AREAS.every((area) => one[area] === null) && has(one[name], side))) {
      levels.push({ ...row, label: `${row.label} (${row.source})` });
    }
    traces.push(...levels.map((level) => levelTrace(level, side, view)));
  }
  if (view.chosen !== null && drawable(view.chosen)) {
    const [x, y] = [view.x, view.y].map((name) => [figure(name, view.chosen)]);
    const marker = { symbol: "circle-open", size: 20, color: "#c00" };
    traces.push({ x, y, marker, mode: "markers", hoverinfo: "skip", showlegend: false });
  }

  const axis = (side) => ({
    title: { text: view.group.labels[view[side]] },
    type: view.log[side] ? "log" : "linear",
    ...(view.zoom[side] ? { range: [...view.zoom[side]] } : { autorange: true }),
    exponentformat: "none",
    separatethousands: true,
    minorloglabels: "complete",
    automargin: true,
    showline: true,
    zeroline: false,
  });
  const hidden = (side) => ({ overlaying: side, range: [0, 1], visible: false, fixedrange: true });
  const layout = {
    xaxis: axis("x"),
    yaxis: axis("y"),
    xaxis2: hidden("x"),
    yaxis2: hidden("y"),
    margin: { t: 28, r: 10, b: 45, l: 60 },
    showlegend: true,
    legend: { orientation: "h", y: -0.16, yanchor: "top" },
    hovermode: "closest",
  };
  const modeBarButtons = [["zoom2d", "pan2d", "autoScale2d", "toImage"]];
  Plotly.react(chart, traces, layout, { responsive: true, displaylogo: false, doubleClick: "autosize", modeBarButtons });
  return notes;
}
