// Turns a view into the traces of drawing.js. The legend is HTML, so that the keyboard reaches it.
"use strict";

const chart = byId("chart");
const machines = unique(allPoints.filter((point) => !isPublished(point)).map((point) => keyOf("machine", point)));
const papers = unique(allPoints.filter(isPublished).map((point) => cell("authors", point))).sort();
const OUR_SYMBOLS = ["circle", "square", "diamond", "triangleUp", "triangleDown"];
const PUBLISHED_SYMBOLS = ["star", "fourStar", "turnedStar", "sixStar", "triangleLeft", "triangleRight", "tallDiamond", "pentagon", "hexagon"];
const MEASURED_SYMBOLS = ["diamond", "fourStar", "turnedStar"];
const [PUBLISHED_COLOUR, MEASURED_COLOUR] = ["#111111", "#b2182b"];
const [DOTS, DASHES] = ["2 3", "8 5"];
// A series is a box of the legend. It has a `name` for the address, perhaps a longer `label`, and the looks of a trace.
const OFF_THE_FRONT = { name: "off the front", marker: { symbol: "circle", size: 6, colour: INK, opacity: 0.45 } };
const STEPS = { name: "steps", label: "edge of what the front beats", line: { colour: INK, steps: true } };
const LINKS = { name: "links", label: "from an estimate to its measurement", line: { colour: INK, dashes: DOTS } };
const labelOf = ({ name, label }) => label ?? name;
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

const isInZoom = (value, side, { zoom }) => !zoom[side] || (value >= zoom[side][0] && value <= zoom[side][1]);

// Why a point's mark is not to be seen, or null if it is. A line across the chart needs only one of the `sides`.
function whyUnseen(point, view, valueOf = figure, sides = SIDES) {
  const valueOn = (side) => valueOf(view[side], point);
  const unfit = sides.find((side) => valueOn(side) === null) ?? sides.find((side) => !fitsAxis(valueOn(side), side, view));
  if (!unfit) return sides.every((side) => isInZoom(valueOn(side), side, view)) ? null : "outside the zoom";
  return valueOn(unfit) === null ? `without a figure for ${heading(view[unfit])}` : `with 0 on the log axis of ${heading(view[unfit])}`;
}

// One point for each cell of a grid over what is in sight, as the others would lie under it.
function thinned(points, view) {
  if (points.length <= MAX_MARKS) return points;
  const [columns, rows] = SIDES.map((side) => {
    const places = points.map((point) => scaled(figure(view[side], point), side, view));
    const [low, high] = extent(places);
    return places.map((place) => (place - low) / (high - low || 1));
  });
  let kept = [...points.keys()];
  for (let cells = 400; kept.length > MAX_MARKS; cells *= 0.7) {
    const spot = (at) => Math.round(columns[at] * cells) * 1000 + Math.round(rows[at] * cells);
    kept = [...groupBy(kept, spot).values()].map(([first]) => first);
  }
  return kept.map((at) => points[at]);
}

// Beside its looks, a trace has its kind, the series of the legend that can hide it, and its points.
function pointsTrace(kind, series, points, view, looks, valueOf = figure) {
  const [x, y] = SIDES.map((side) => points.map((point) => valueOf(view[side], point)));
  return { kind, series, points, x, y, name: labelOf(series[0] ?? {}), ...looks };
}

const symbolOf = (machine) => cycled(OUR_SYMBOLS, machines.indexOf(machine));
const machineSeries = (machine) => ({ name: machine, marker: { symbol: symbolOf(machine), size: 9, colour: colourOf(machine) } });

function designTraces(points, view, onFront) {
  return [...groupBy(points, (point) => keyOf("machine", point))].map(([machine, own]) => {
    const colour = colourOf(machine);
    const marker = { symbol: symbolOf(machine), colour, fills: own.map((point) => (isExtrapolated(point, [view.x, view.y]) ? "#fff" : colour)) };
    if (!onFront) {
      const series = [machineSeries(machine), OFF_THE_FRONT];
      return pointsTrace("dominated", series, own, view, { name: `${machine}, ${OFF_THE_FRONT.name}`, marker: { ...marker, size: 6, opacity: 0.45 } });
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
    const series = [{ name: data.sampleRange, bars: { colour: INK } }, machineSeries(machine)];
    return pointsTrace("spread", series, own, view, { points: [], bars: { x, y, colour: colourOf(machine), cap: 3 } });
  });
}

function publishedTraces(points, view) {
  return [...groupBy(points, (point) => cell("authors", point))].map(([name, own]) => {
    const marker = { symbol: cycled(PUBLISHED_SYMBOLS, papers.indexOf(name)), size: 9, colour: PUBLISHED_COLOUR, width: 0 };
    return pointsTrace("published", [{ name, label: `${name} (published)`, marker }], own, view, { marker });
  });
}

// Only a front of two objectives has an edge in the plane.
function stepTraces({ front }, view, series, colour, valueOf) {
  const corners = front.filter((point) => isDrawable(point, view, valueOf));
  if (view.objectives.length !== 2 || corners.length < 2) return [];
  return [pointsTrace("line", [STEPS, ...series], corners, view, { points: [], line: { ...STEPS.line, colour } }, valueOf)];
}

// Each measurement, with a dotted line to its estimate. Other tools get traces of their own.
function measuredTraces(view) {
  return view.byTools.flatMap((ranking, at) => {
    const own = view.measuredDesigns.filter((point) => toolsOf(point) === ranking.tools && isDrawable(point, view, measured));
    const isOff = (point) => ["off", "infeasible"].includes(ranking.places.get(point));
    const marker = { symbol: cycled(MEASURED_SYMBOLS, at), size: 10, colour: MEASURED_COLOUR };
    const series = { name: ranking.tools, label: `${ranking.tools}${own.some(isOff) ? " (grey: off their front)" : ""}`, marker };
    const fills = own.map((point) => (isOff(point) ? "#ccc" : MEASURED_COLOUR));
    const linked = own.filter((point) => view.estimated.places.has(point) && isDrawable(point, view));
    const [x, y] = SIDES.map((side) => linked.flatMap((point) => [figure(view[side], point), measured(view[side], point), null]));
    return [
      { kind: "link", series: [LINKS, series], name: LINKS.label, points: [], x, y, line: LINKS.line },
      ...stepTraces(ranking, view, [series], MEASURED_COLOUR, measured),
      pointsTrace("measured", [series], own, view, { marker: { ...marker, fills } }, measured),
    ].filter((trace) => trace.x.length);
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
    const line = theirs ? { colour: INK, dashes: DOTS } : { colour: colourOf(owner), width: 1.5, dashes: DASHES };
    const label = `${owner} (${theirs ? "published, " : ""}no area)`;
    const text = places[at] ? `${describe(point).slice(0, 70)}: ${readable(value)} ${data.axes[name].unit}` : "";
    return {
      kind: "level",
      series: [{ name: owner, label, line }],
      name: label,
      points: [point],
      x: [],
      y: [],
      [side]: [value],
      level: { side, text, place: places[at] },
      line,
    };
  });
}

// On a linear axis, a published figure far beyond our largest would squeeze our points.
function publishedInReach(view) {
  const reach = SIDES.map((side) => {
    const [, largest] = extent(view.estimated.designs.map((point) => figure(view[side], point)));
    return view.log[side] || !(largest > 0) ? Infinity : data.publishedReach * largest;
  });
  return view.published.filter((point) => SIDES.every((side, at) => figure(view[side], point) <= reach[at]));
}

// Counts the marks that pass the filters and are not to be seen, by their kind and their reason.
function unseenNotes(view, inReach, sidesOf) {
  const whyOurs = (point) => whyUnseen(point, view, figure, sidesOf(point));
  const kinds = [
    ["design", view.estimated.designs, whyOurs],
    ["measurement", view.measuredDesigns, (point) => (isConfirmed(point) ? whyUnseen(point, view, measured) : "by Yosys, whose counts are not Vivado's")],
    ["published design", view.published, (point) => whyOurs(point) ?? (inReach.includes(point) ? null : "off this scale, which log axes show")],
  ];
  const counts = kinds.flatMap(([noun, points, whyOf]) =>
    [...groupBy(points, whyOf)].filter(([why]) => why).map(([why, own]) => `${counted(own.length, noun)} ${why}`));
  return counts.length ? [`Not drawn: ${counts.join("; ")}.`] : [];
}

// The traces from the bottom up, and notes on what they leave out.
function tracesOf(view) {
  const { designs, places } = view.estimated;
  const free = SIDES.filter((side) => !data.axes[view[side]].needsArea);
  const sidesOf = (point) => (free.length === 1 && hasNoArea(point) ? free : SIDES);
  const published = publishedInReach(view);
  const notes = unseenNotes(view, published, sidesOf);
  const front = view.estimated.front.filter((point) => isDrawable(point, view));
  const others = designs.filter((point) => places.get(point) !== "front" && !whyUnseen(point, view));
  const marks = thinned(others, view);
  if (marks.length < others.length) {
    notes.push(`${readable(marks.length)} of ${readable(others.length)} points off the front are drawn; zoom in for more.`);
  }
  const traces = [
    ...designTraces(marks, view, false),
    ...stepTraces(view.estimated, view, [], INK, figure),
    ...publishedTraces(published.filter((point) => isDrawable(point, view)), view),
    ...whiskerTraces(front, view),
    ...designTraces(front, view, true),
    ...measuredTraces(view),
  ];

  if (free.length === 1) {
    const [side] = free;
    const [name, sign] = [view[side], data.axes[view[side]].maximise ? -1 : 1];
    const isInSight = (point) => !whyUnseen(point, view, figure, free);
    const isLevel = (point) => hasNoArea(point) && isInSight(point);
    const ours = designs.filter(isLevel).sort((a, b) => sign * (figure(name, a) - figure(name, b)));
    if (ours.length > MAX_LINES) notes.push(`The best ${MAX_LINES} of ${ours.length} designs without area are drawn.`);
    const inSight = view.zoom[side] ?? [...designs, ...published].filter(isInSight).map((point) => figure(name, point));
    const ends = extent(inSight.map((value) => scaled(value, side, view)));
    traces.unshift(...levelTraces([...ours.slice(0, MAX_LINES), ...published.filter(isLevel)], side, view, ends));
  }
  return { traces, notes };
}

// A ring is around the marker that a design's place goes by.
const ringedFigure = (view) => (name, point) => (view.rankingFor(point).basis ? measured : figure)(name, point);

function ringTrace(view) {
  const valueOf = ringedFigure(view);
  const points = ["design", "beside"].map(pointIn).filter((point) => view.passing.has(point) && isDrawable(point, view, valueOf));
  const marker = { symbol: "circle", size: 20, colour: "#c00", width: 2, fills: points.map(() => "none") };
  const texts = points.map((point) => (point === pointIn("beside") ? "A" : settings.has("beside") ? "B" : ""));
  return pointsTrace("ring", [], points, view, { marker, texts }, valueOf);
}

// The zoom, or all marks with their bars and a margin. Null without marks.
function rangeOf(side, view, traces) {
  if (view.zoom[side]) return view.zoom[side].map((end) => scaled(end, side, view));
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
  const series = [...groupBy(traces.flatMap((trace) => trace.series), labelOf).values()].map(([first]) => first);
  const order = [...machines, OFF_THE_FRONT.name, STEPS.name, data.sampleRange, ...papers];
  const rank = ({ name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  series.sort((a, b) => rank(a) - rank(b));
  if (legend.dataset.series !== JSON.stringify(series)) {
    legend.dataset.series = JSON.stringify(series);
    legend.replaceChildren(...series.map((own) => {
      const box = element("input", { type: "checkbox", value: own.name });
      box.oninput = () => change({ [`hide-${own.name}`]: box.checked ? null : "yes" });
      return element("label", {}, box, svg("svg", { width: 24, height: 16, "aria-hidden": true }, legendSign(own, 12, 8)), labelOf(own));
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
  const { traces } = tracesOf(view);
  const filters = [
    ...settingsOf("key-").map(([name, text]) => `${heading(name)}: ${text}`),
    ...settingsOf("limit-").map(([name, text]) => `${limitLabel(name)} ${text}`),
    ...["published", "extrapolated"].filter((name) => setting(name) !== "yes").map((name) => `Without ${name} figures`),
    ...(Number(setting("tolerance")) ? [`Tolerance: ${setting("tolerance")}%`] : []),
    ...SIDES.filter((side) => view.zoom[side]).map((side) => `Zoom: ${heading(view[side])} from ${view.zoom[side].map(readable).join(" to ")}`),
    ...unique(traces.flatMap((trace) => trace.series).filter(({ name }) => isHidden(name)).map((own) => `Hidden: ${labelOf(own)}`)),
  ];
  const textOf = (id) => byId(id).textContent;
  const notes = [...["front-title", "basis", "marks"].map(textOf), filters.join("; "), textOf("chart-notes")];
  download("front.svg", "image/svg+xml", standalone(traces.filter(isVisible), onChart.axes, setting("problem"), notes));
}
