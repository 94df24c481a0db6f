// Turns a view into the traces of drawing.js. The legend is HTML, so that the keyboard reaches it.
"use strict";

const chart = byId("chart");
const machines = unique(allPoints.filter((point) => !isPublished(point)).map((point) => keyOf("machine", point)));
const papers = unique(allPoints.filter(isPublished).map((point) => cell("authors", point))).sort();
const OUR_SYMBOLS = ["circle", "square", "diamond", "triangleUp", "triangleDown"];
const PUBLISHED_SYMBOLS = ["star", "fourStar", "turnedStar", "sixStar", "triangleLeft", "triangleRight", "tallDiamond", "pentagon", "hexagon"];
const MEASURED_SYMBOLS = ["diamond", "fourStar", "turnedStar"];
const [PUBLISHED_COLOUR, MEASURED_COLOUR] = ["#111111", "#b2182b"];
const OFF_THE_FRONT = "off the front";
const [DOTS, DASHES] = ["2 3", "8 5"];
const MAX_MARKS = 2000;
const MAX_LINES = 12;
const MARGIN_SHARE = 0.055;

const cycled = (items, at) => items[at % items.length];
const colourOf = (machine) => cycled(data.colours, machines.indexOf(machine));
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

// Beside its looks, a trace has its kind, the series of the legend that can hide it, and its points.
function pointsTrace(kind, series, points, view, looks, valueOf = figure) {
  const [x, y] = SIDES.map((side) => points.map((point) => valueOf(view[side], point)));
  return { kind, series, points, x, y, name: series[0]?.name, ...looks };
}

const symbolOf = (machine) => cycled(OUR_SYMBOLS, machines.indexOf(machine));
const machineSeries = (machine) => ({ name: machine, sign: SYMBOLS[symbolOf(machine)].sign, colour: colourOf(machine) });

function designTraces(points, view, onFront) {
  return [...groupBy(points, (point) => keyOf("machine", point))].map(([machine, own]) => {
    const colour = colourOf(machine);
    const marker = { symbol: symbolOf(machine), colour, hollow: own.map((point) => isExtrapolated(point, [view.x, view.y])) };
    if (!onFront) {
      const series = [machineSeries(machine), { name: OFF_THE_FRONT, sign: "•", colour: INK }];
      return pointsTrace("dominated", series, own, view, { name: `${machine}, ${OFF_THE_FRONT}`, marker: { ...marker, size: 6, opacity: 0.45 } });
    }
    const errors = (name) => own.map((point) => {
      const error = cell("errors", point)[name];
      return error ? [1 - error, 1 + error].map((share) => share * figure(name, point)) : null;
    });
    return pointsTrace("front", [machineSeries(machine)], own, view, {
      name: `${machine}, Pareto front`,
      marker: { ...marker, size: 10, width: 2 },
      bars: { x: errors(view.x), y: errors(view.y), colour: `${colour}40`, width: 2.5 },
    });
  });
}

// From the fastest sample to the slowest, for designs whose cycles are a mean.
function whiskerTraces(points, view) {
  const sampled = points.filter((point) => SIDES.some((side) => sampleRange(view[side], point)));
  return [...groupBy(sampled, (point) => keyOf("machine", point))].map(([machine, own]) => {
    const [x, y] = SIDES.map((side) => own.map((point) => sampleRange(view[side], point)));
    const series = [{ name: data.sampleRange, sign: "↕", colour: INK }, machineSeries(machine)];
    return pointsTrace("spread", series, own, view, { points: [], bars: { x, y, colour: colourOf(machine), cap: 3 } });
  });
}

function publishedTraces(points, view) {
  return [...groupBy(points, (point) => cell("authors", point))].map(([name, own]) => {
    const marker = { symbol: cycled(PUBLISHED_SYMBOLS, papers.indexOf(name)), size: 9, colour: PUBLISHED_COLOUR, width: 0 };
    const series = [{ name, sign: SYMBOLS[marker.symbol].sign, colour: PUBLISHED_COLOUR }];
    return pointsTrace("published", series, own, view, { name: `${name} (published)`, marker });
  });
}

// Each measurement, with a dotted line to its estimate. Other tools get traces of their own.
function measuredTraces(points, view) {
  const byTools = groupBy(points, (point) => `${measured("basis", point)} by ${measured("tool", point)}`);
  return [...byTools].flatMap(([name, own], at) => {
    const marker = { symbol: cycled(MEASURED_SYMBOLS, at), size: 10, colour: MEASURED_COLOUR, width: 0 };
    const series = [{ name, sign: SYMBOLS[marker.symbol].sign, colour: MEASURED_COLOUR }];
    const linked = own.filter((point) => isDrawable(point, view));
    const [x, y] = SIDES.map((side) => linked.flatMap((point) => [figure(view[side], point), measured(view[side], point), null]));
    return [
      { kind: "link", series, points: [], x, y, line: { colour: INK, dashes: DOTS } },
      pointsTrace("measured", series, own, view, { marker }, measured),
    ];
  });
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

// The share of an axis that the name of a line at one of its values needs.
const NAME_SHARES = { x: 1 / 3, y: 1 / 20 };

// A design without area is a line across the area axis.
// Its name is at the end of large area, where the front is not.
function levelTraces(points, side, view, ends) {
  const name = view[side];
  const ordered = [...points].sort((a, b) => figure(name, b) - figure(name, a));
  const places = nameSides(ordered.map((point) => scaled(figure(name, point), side, view)), ends, NAME_SHARES[side]);
  return ordered.map((point, at) => {
    const [value, theirs] = [figure(name, point), isPublished(point)];
    const owner = theirs ? cell("authors", point) : keyOf("machine", point);
    const colour = theirs ? INK : colourOf(owner);
    const text = places[at] ? `${describe(point).slice(0, 70)}: ${readable(value)} ${data.axes[name].unit}` : "";
    return {
      kind: "level",
      series: [{ name: owner, colour, sign: theirs ? "┈" : "╌" }],
      points: [point],
      x: [],
      y: [],
      [side]: [value],
      level: { side, text, place: places[at] },
      line: { colour, width: theirs ? 1 : 1.5, dashes: theirs ? DOTS : DASHES },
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
    pointsTrace("line", [], steps, view, { points: [], line: { colour: INK, steps: true } }),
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
  const marker = { symbol: "circle", size: 20, colour: "#c00", width: 2, fill: "none" };
  const texts = points.map((point) => (point === pointIn("beside") ? "A" : settings.has("beside") ? "B" : ""));
  return pointsTrace("ring", [], points, view, { marker, texts });
}

// The zoom, or all marks with their bars and a margin. Null without marks.
function rangeOf(side, view, traces) {
  if (zoomOf(side)) return zoomOf(side).map((end) => scaled(end, side, view));
  const values = traces.flatMap((trace) => [...trace[side], ...(trace.bars?.[side].flat() ?? [])]);
  const [low, high] = extent(values.filter((value) => fitsAxis(value, side, view)).map((value) => scaled(value, side, view)));
  const margin = MARGIN_SHARE * (high - low || Math.abs(high) || 1);
  return low <= high ? [low - margin, high + margin] : null;
}

function axesOf(view, traces) {
  const axis = (side) => ({ title: view.group.labels[view[side]], isLog: view.log[side], range: rangeOf(side, view, traces) });
  return { x: axis("x"), y: axis("y") };
}

const isHidden = (name) => settings.has(`hide-${name}`);
const isVisible = (trace) => !trace.series.some(({ name }) => isHidden(name));

// It is built anew only for other series, so that a box keeps the focus when it is ticked.
function showLegend(traces) {
  const legend = byId("legend");
  const series = [...groupBy(traces.flatMap((trace) => trace.series), ({ name }) => name).values()].map(([first]) => first);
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

// What the chart shows now: its traces, axes, scales, width and height.
const onChart = {};

function drawChart(view) {
  const { traces, notes } = tracesOf(view);
  showLegend(traces);
  byId("chart-notes").textContent = notes.join(" ");
  const visible = traces.filter(isVisible);
  // The ring has no say in the axes, so that a click moves no marker.
  Object.assign(onChart, { traces: [...visible, ringTrace(view)], axes: axesOf(view, visible) });
  paintChart();
}

function paintChart() {
  const [width, height] = [chart.clientWidth, chart.clientHeight];
  const { picture, scales } = drawn(onChart.traces, onChart.axes, width, height);
  Object.assign(onChart, { scales, width, height });
  chart.replaceChildren(picture);
}

// The chart as it is seen, with a title and a legend of its own, and without the ring.
function downloadFigure(view) {
  const traces = tracesOf(view).traces.filter(isVisible);
  const filters = [
    ...settingsOf("key-").map(([name, text]) => `${heading(name)}: ${text}`),
    ...settingsOf("limit-").map(([name, text]) => `${limitLabel(name)} ${text}`),
    ...settingsOf("hide-").map(([name]) => `Hidden: ${name}`),
    ...(Number(setting("tolerance")) ? [`Tolerance: ${setting("tolerance")}%`] : []),
  ];
  const notes = [byId("basis").textContent, byId("marks").textContent, filters.join("; "), byId("chart-notes").textContent];
  download("front.svg", "image/svg+xml", standalone(traces, axesOf(view, traces), setting("problem"), notes));
}
