// Draws a view with Plotly. The legend is the page's own, so that the keyboard reaches it.
"use strict";

const chart = byId("chart");
const machines = unique(allPoints.filter((point) => !isPublished(point)).map((point) => keyOf("machine", point)));
const papers = unique(allPoints.filter(isPublished).map((point) => cell("authors", point))).sort();
// Plotly's name for each symbol, and the character that shows it in the legend.
const OUR_SYMBOLS = [["circle", "●"], ["square", "■"], ["diamond", "◆"], ["triangle-up", "▲"], ["triangle-down", "▼"]];
const PUBLISHED_SYMBOLS = [
  ["star", "★"], ["cross", "✚"], ["x", "✖"], ["hexagram", "✶"], ["triangle-left", "◀"],
  ["triangle-right", "▶"], ["diamond-tall", "♦"], ["star-square", "✦"], ["pentagon", "⬟"],
];
const MEASURED_SYMBOLS = [["diamond", "◆"], ["cross", "✚"], ["x", "✖"]];
const [INK, PUBLISHED_COLOUR, MEASURED_COLOUR] = ["#555555", "#111111", "#b2182b"];
const OFF_THE_FRONT = "off the front";
const MAX_MARKS = 2000;
const MAX_LINES = 12;
const MARGIN_SHARE = 0.055;

const cycled = (items, at) => items[at % items.length];
const colourOf = (machine) => cycled(data.colours, machines.indexOf(machine));
// Plotly reads its own kind of markup in every text.
const plain = (text) => String(text).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const scaled = (value, side, view) => (view.log[side] ? Math.log10(value) : value);
const unscaled = (place, side, view) => (view.log[side] ? 10 ** place : place);
const fitsAxis = (value, side, view) => value !== null && (value > 0 || !view.log[side]);
const isDrawable = (point, view, valueOf = figure) =>
  SIDES.every((side) => fitsAxis(valueOf(view[side], point), side, view));

function extent(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

// One point for each cell of a grid over what is in sight, as the others would lie under it.
function thinned(points, view) {
  if (points.length <= MAX_MARKS) return points;
  const [columns, rows] = SIDES.map((side) => {
    const places = points.map((point) => scaled(figure(view[side], point), side, view));
    const [low, high] = zoomOf(side)?.map((end) => scaled(end, side, view)) ?? extent(places);
    return places.map((place) => (place - low) / (high - low || 1));
  });
  let kept = [...points.keys()].filter((at) => [columns[at], rows[at]].every((share) => share >= 0 && share <= 1));
  for (let cells = 400; kept.length > MAX_MARKS; cells *= 0.7) {
    const spot = (at) => Math.round(columns[at] * cells) * 1000 + Math.round(rows[at] * cells);
    kept = [...groupBy(kept, spot).values()].map(([first]) => first);
  }
  return kept.map((at) => points[at]);
}

// A trace's `meta` says what it is: its kind, the series of the legend that can hide it, and its points.
function markerTrace(kind, series, points, view, marker, valueOf = figure) {
  return {
    name: plain(series[0].name),
    meta: { kind, series, points },
    mode: "markers",
    x: points.map((point) => valueOf(view.x, point)),
    y: points.map((point) => valueOf(view.y, point)),
    marker,
  };
}

function machineSeries(machine) {
  const [, sign] = cycled(OUR_SYMBOLS, machines.indexOf(machine));
  return { name: machine, sign, colour: colourOf(machine) };
}

function designTraces(points, view, onFront) {
  return [...groupBy(points, (point) => keyOf("machine", point))].map(([machine, own]) => {
    const [symbol] = cycled(OUR_SYMBOLS, machines.indexOf(machine));
    const colour = colourOf(machine);
    const series = [machineSeries(machine), ...(onFront ? [] : [{ name: OFF_THE_FRONT, sign: "•", colour: INK }])];
    const marker = {
      symbol,
      size: onFront ? 10 : 6,
      color: own.map((point) => (isExtrapolated(point, [view.x, view.y]) ? "#fff" : colour)),
      line: { color: colour, width: onFront ? 2 : 1 },
    };
    const trace = markerTrace(onFront ? "front" : "dominated", series, own, view, marker);
    if (!onFront) return { ...trace, name: `${trace.name}, ${OFF_THE_FRONT}`, opacity: 0.45 };
    const bars = (name) => ({
      array: own.map((point) => figure(name, point) * (cell("errors", point)[name] ?? 0)),
      color: `${colour}40`,
      thickness: 2.5,
      width: 0,
    });
    return { ...trace, name: `${trace.name}, Pareto front`, error_x: bars(view.x), error_y: bars(view.y) };
  });
}

// From the fastest sample to the slowest, for designs whose cycles are a mean.
function whiskerTraces(points, view) {
  const sampled = points.filter((point) => SIDES.some((side) => sampleRange(view[side], point)));
  return [...groupBy(sampled, (point) => keyOf("machine", point))].map(([machine, own]) => {
    const whiskers = (name) => ({
      visible: data.axes[name].powerOfCycles !== 0,
      arrayminus: own.map((point) => figure(name, point) - Math.min(...(sampleRange(name, point) ?? [NaN]))),
      array: own.map((point) => Math.max(...(sampleRange(name, point) ?? [NaN])) - figure(name, point)),
      color: colourOf(machine),
      thickness: 1,
      width: 3,
    });
    const series = [{ name: data.sampleRange, sign: "↕", colour: INK }, machineSeries(machine)];
    const trace = markerTrace("spread", series, own, view, { size: 1, color: colourOf(machine) });
    return { ...trace, meta: { ...trace.meta, points: [] }, error_x: whiskers(view.x), error_y: whiskers(view.y) };
  });
}

function publishedTraces(points, view) {
  return [...groupBy(points, (point) => cell("authors", point))].map(([name, own]) => {
    const [symbol, sign] = cycled(PUBLISHED_SYMBOLS, papers.indexOf(name));
    const series = [{ name, sign, colour: PUBLISHED_COLOUR }];
    const trace = markerTrace("published", series, own, view, { symbol, size: 9, color: PUBLISHED_COLOUR });
    return { ...trace, name: `${trace.name} (published)` };
  });
}

// Each measurement, with a dotted line to its estimate. Other tools get traces of their own.
function measuredTraces(points, view) {
  const byTools = groupBy(points, (point) => `${measured("basis", point)} by ${measured("tool", point)}`);
  return [...byTools].flatMap(([name, own], at) => {
    const [symbol, sign] = cycled(MEASURED_SYMBOLS, at);
    const series = [{ name, sign, colour: MEASURED_COLOUR }];
    const link = (axis) => own.flatMap((point) => [figure(axis, point), measured(axis, point), null]);
    return [
      { ...plainLine(link(view.x), link(view.y), { dash: "dot" }), meta: { kind: "link", series, points: [] } },
      markerTrace("measured", series, own, view, { symbol, size: 10, color: MEASURED_COLOUR }, measured),
    ];
  });
}

function plainLine(x, y, style) {
  const meta = { kind: "line", series: [], points: [] };
  return { x, y, meta, line: { color: INK, width: 1, ...style }, mode: "lines", showlegend: false };
}

// Where each line is named: on its higher side, or on its lower if that alone has room, or nowhere.
// `places` are in descending order between `low` and `high`, and a name needs `share` of that span.
function nameSides(places, [low, high], share) {
  const [room, margin] = [share, MARGIN_SHARE].map((part) => part * (high - low));
  let freeUpTo = high + margin;
  return places.map((place, at) => {
    const hasRoomBelow = place - (places[at + 1] ?? low - margin) >= room;
    const side = freeUpTo - place >= room ? "higher" : hasRoomBelow ? "lower" : null;
    freeUpTo = side === "lower" ? place - room : place;
    return side;
  });
}

// For lines at a value of x or of y: Plotly's positions for a name, and the share of the axis that it needs.
const LINE_NAMES = {
  x: { higher: "bottom right", lower: "bottom left", share: 1 / 3 },
  y: { higher: "top left", lower: "bottom left", share: 1 / 20 },
};

// A design without area is a line across the area axis, which a hidden axis from 0 to 1 spans.
// Its name is at the end of large area, where the front is not.
function levelTraces(points, side, view, ends) {
  const [name, other] = [view[side], side === "x" ? "y" : "x"];
  const ordered = [...points].sort((a, b) => figure(name, b) - figure(name, a));
  const sides = nameSides(ordered.map((point) => scaled(figure(name, point), side, view)), ends, LINE_NAMES[side].share);
  return ordered.map((point, at) => {
    const [value, theirs] = [figure(name, point), isPublished(point)];
    const owner = theirs ? cell("authors", point) : keyOf("machine", point);
    const colour = theirs ? INK : colourOf(owner);
    return {
      meta: { kind: "level", side, series: [{ name: owner, colour, sign: theirs ? "┈" : "╌" }], points: [point] },
      mode: "lines+markers+text",
      marker: { size: 4, opacity: 0 }, // Plotly keeps a text clear of a marker, but not of a line.
      showlegend: false,
      [side]: [value, value],
      [other]: [0, 1],
      [`${other}axis`]: `${other}2`,
      text: ["", sides[at] ? plain(`${describe(point).slice(0, 70)}: ${readable(value)} ${data.axes[name].unit}`) : ""],
      textposition: LINE_NAMES[side][sides[at] ?? "higher"],
      textfont: { size: 11, color: colour },
      cliponaxis: false,
      line: { color: colour, width: theirs ? 1 : 1.5, dash: theirs ? "dot" : "dash" },
    };
  });
}

// On a linear axis, a published figure far beyond our largest would squeeze our points.
function publishedInReach(view) {
  const reach = SIDES.map((side) => {
    const [, largest] = extent(view.feasible.map((point) => figure(view[side], point)));
    return view.log[side] || !(largest > 0) ? Infinity : data.publishedReach * largest;
  });
  return view.published.filter((point) => SIDES.every((side, at) => figure(view[side], point) <= reach[at]));
}

// The traces from the bottom up, and notes on what they leave out.
function tracesOf(view) {
  const notes = [];
  const front = view.front.filter((point) => isDrawable(point, view));
  const others = view.feasible.filter((point) => isDrawable(point, view) && view.places.get(point) !== "front");
  const marks = thinned(others, view);
  if (marks.length < others.length) {
    notes.push(`${readable(marks.length)} of ${readable(others.length)} points off the front are drawn; zoom in for more.`);
  }
  const published = publishedInReach(view);
  if (published.length < view.published.length) {
    notes.push(`Published designs off this scale, which log axes show: ${view.published.length - published.length}.`);
  }
  const steps = view.objectives.length === 2 ? front : [];
  const confirmed = view.confirmed.filter((point) => view.group.drawsMeasured && isDrawable(point, view, measured));
  const traces = [
    ...designTraces(marks, view, false),
    plainLine(...SIDES.map((side) => steps.map((point) => figure(view[side], point))), { shape: "hv" }),
    ...publishedTraces(published.filter((point) => isDrawable(point, view)), view),
    ...whiskerTraces(front, view),
    ...designTraces(front, view, true),
    ...measuredTraces(confirmed, view),
  ];

  const free = SIDES.filter((side) => !data.axes[view[side]].needsArea);
  if (free.length === 1) {
    const [side] = free;
    const [name, sign] = [view[side], data.axes[view[side]].maximise ? -1 : 1];
    const hasValue = (point) => fitsAxis(figure(name, point), side, view);
    const isLevel = (point) => hasNoArea(point) && hasValue(point);
    const ours = view.feasible.filter(isLevel).sort((a, b) => sign * (figure(name, a) - figure(name, b)));
    if (ours.length > MAX_LINES) notes.push(`The best ${MAX_LINES} of ${ours.length} designs without area are drawn.`);
    const inSight = zoomOf(side) ?? [...view.feasible, ...published].filter(hasValue).map((point) => figure(name, point));
    const ends = extent(inSight.map((value) => scaled(value, side, view)));
    const levels = [...ours.slice(0, MAX_LINES), ...published.filter(isLevel)].filter((point) =>
      !zoomOf(side) || (figure(name, point) >= inSight[0] && figure(name, point) <= inSight[1]));
    traces.unshift(...levelTraces(levels, side, view, ends));
  }
  return { traces, notes };
}

function ringTrace(view) {
  const points = ["design", "beside"].map(pointIn).filter((point) => view.passing.has(point) && isDrawable(point, view));
  const marker = { symbol: "circle-open", size: 20, color: "#c00", line: { width: 2 } };
  const trace = markerTrace("ring", [{ name: "chosen" }], points, view, marker);
  const letters = points.map((point) => (point === pointIn("beside") ? "A" : settings.has("beside") ? "B" : ""));
  const naming = { mode: "markers+text", text: letters, textposition: "top right", textfont: { color: marker.color, weight: 700 } };
  return { ...trace, ...naming, meta: { ...trace.meta, series: [] }, showlegend: false };
}

// The ends of an axis, as Plotly takes them: the zoom, or all marks with their bars and a margin. Null without marks.
// Plotly's own choice would make room for the ring, and so move the markers at each click.
function rangeOf(side, view, traces) {
  if (zoomOf(side)) return zoomOf(side).map((end) => scaled(end, side, view));
  const values = traces.filter((trace) => !trace[`${side}axis`]).flatMap((trace) => {
    const { array: above = [], arrayminus: below = above } = trace[`error_${side}`] ?? {};
    return trace[side].flatMap((value, at) => (value === null ? [] : [value - (below[at] || 0), value, value + (above[at] || 0)]));
  });
  const [low, high] = extent(values.filter((value) => fitsAxis(value, side, view)).map((value) => scaled(value, side, view)));
  const margin = MARGIN_SHARE * (high - low || Math.abs(high) || 1);
  return low <= high ? [low - margin, high + margin] : null;
}

function axisOf(side, view, traces) {
  const range = rangeOf(side, view, traces);
  const decades = range && view.log[side] ? range[1] - range[0] : 0;
  return {
    title: { text: plain(view.group.labels[view[side]]), standoff: 8 },
    type: view.log[side] ? "log" : "linear",
    range: range ?? [0, 1],
    showticklabels: range !== null,
    // Here Plotly would number every digit, and the numbers would collide. "D2" takes 1, 2 and 5.
    ...(decades >= 1 && decades < 3 ? { dtick: "D2" } : {}),
    tickformat: ",~f",
    automargin: true,
    showline: true,
    zeroline: false,
  };
}

function layoutOf(view, traces) {
  const hidden = (side) => ({ overlaying: side, range: [0, 1], visible: false, fixedrange: true });
  return {
    xaxis: axisOf("x", view, traces),
    yaxis: axisOf("y", view, traces),
    xaxis2: hidden("x"),
    yaxis2: hidden("y"),
    margin: { t: 16, r: 14, b: 48, l: 70 },
    showlegend: false,
    hovermode: false,
  };
}

const isHidden = (name) => settings.has(`hide-${name}`);
const isVisible = (trace) => !trace.meta.series.some(({ name }) => isHidden(name));

// It is built anew only for other series, so that a box keeps the focus when it is ticked.
function showLegend(traces) {
  const legend = byId("legend");
  const series = [...groupBy(traces.flatMap((trace) => trace.meta.series), ({ name }) => name).values()].map(([first]) => first);
  const order = [...machines, OFF_THE_FRONT, data.sampleRange, ...papers];
  const rank = ({ name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  series.sort((a, b) => rank(a) - rank(b));
  if (legend.dataset.series !== JSON.stringify(series)) {
    legend.dataset.series = JSON.stringify(series);
    legend.replaceChildren(...series.map(({ name, sign, colour }) => {
      const box = element("input", { type: "checkbox", value: name });
      box.oninput = () => change({ [`hide-${name}`]: box.checked ? null : "yes" });
      return element("label", {}, box, element("span", { ariaHidden: "true", style: `color: ${colour}` }, ` ${sign} `), name);
    }));
  }
  for (const box of legend.querySelectorAll("input")) box.checked = !isHidden(box.value);
}

function drawChart(view) {
  const { traces, notes } = tracesOf(view);
  showLegend(traces);
  byId("chart-notes").textContent = notes.join(" ");
  const visible = traces.filter(isVisible);
  const config = { responsive: true, displayModeBar: false, doubleClick: false, showTips: false };
  return Plotly.react(chart, [...visible, ringTrace(view)], layoutOf(view, visible), config);
}

// The chart as it is seen, with a title and a legend of its own, and without the ring.
async function downloadFigure(view) {
  const traces = tracesOf(view).traces.filter(isVisible);
  const filters = [
    ...settingsOf("key-").map(([name, text]) => `${heading(name)}: ${text}`),
    ...settingsOf("limit-").map(([name, text]) => `${limitLabel(name)} ${text}`),
    ...settingsOf("hide-").map(([name]) => `Hidden: ${name}`),
    ...(Number(setting("tolerance")) ? [`Tolerance: ${setting("tolerance")}%`] : []),
  ];
  const notes = [byId("basis").textContent, byId("marks").textContent, filters.join("; "), byId("chart-notes").textContent];
  const lines = notes.filter(Boolean).map((note) => `<span style="font-size:11px">${plain(note)}</span>`);
  const layout = {
    ...layoutOf(view, traces),
    title: { text: [plain(setting("problem")), ...lines].join("<br>"), font: { size: 14 }, x: 0.02, y: 0.96, yanchor: "top" },
    margin: { t: 40 + 19 * lines.length, r: 20, b: 60, l: 70 },
    showlegend: true,
    legend: { orientation: "h", y: -0.16, yanchor: "top" },
  };
  const address = await Plotly.toImage({ data: traces, layout }, { format: "svg", width: 900, height: 640 });
  download("front.svg", "image/svg+xml", decodeURIComponent(address.slice(address.indexOf(",") + 1)));
}
