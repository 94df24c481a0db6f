// Draws traces as SVG. It knows nothing of sweeps. The page needs little of a chart library, and
// loading one would take three times as long as all else that it does.
//
// A trace has the values `x` and `y`, and any of these:
//   marker  its `symbol`, `size`, `colour`, `width` and `opacity`, and the `fills` of points that have another colour inside
//   line    its `colour`, `width` and `dashes`, and whether it goes in `steps`. A null value breaks it.
//   bars    for `x` and for `y`, each point's two ends or null; and their `colour`, `width` and `cap`
//   texts   one beside each point
//   level   the `side` on whose one value a line crosses the chart, its `text`, and that text's `place`
"use strict";

const FONT = { "font-family": "system-ui, sans-serif", "font-size": 12, fill: "#333333" };
const INK = "#555555";
// About the width of a character, as a share of the font's size.
const CHARACTER_WIDTH = 0.6;

// Corners around the origin, the first at the top. Every other one may lie further in.
function polygon(corners, { radius = 1.25, inner = radius, turn = 0, stretch = 1 } = {}) {
  const corner = (at) => {
    const [reach, angle] = [at % 2 ? inner : radius, 2 * Math.PI * (at / corners + turn)];
    return [(reach * Math.sin(angle)) / stretch, -reach * Math.cos(angle) * stretch];
  };
  return (size) => `M${Array.from({ length: corners }, (_, at) => corner(at).map((part) => (part * size / 2).toFixed(2))).join("L")}Z`;
}

// Each symbol's outline for a size.
const SYMBOLS = {
  circle: (size) => `M${size / 2},0a${size / 2},${size / 2} 0 1 0 ${-size},0a${size / 2},${size / 2} 0 1 0 ${size},0Z`,
  square: polygon(4, { radius: 1.35, turn: 1 / 8 }),
  diamond: polygon(4),
  triangleUp: polygon(3),
  triangleDown: polygon(3, { turn: 1 / 2 }),
  triangleLeft: polygon(3, { turn: 3 / 4 }),
  triangleRight: polygon(3, { turn: 1 / 4 }),
  star: polygon(10, { radius: 1.5, inner: 0.6 }),
  fourStar: polygon(8, { radius: 1.5, inner: 0.5 }),
  turnedStar: polygon(8, { radius: 1.5, inner: 0.5, turn: 1 / 8 }),
  sixStar: polygon(12, { radius: 1.4, inner: 0.7 }),
  tallDiamond: polygon(4, { radius: 1.1, stretch: 1.35 }),
  pentagon: polygon(5, { radius: 1.15 }),
  hexagon: polygon(6, { radius: 1.15 }),
};

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) made.append(child);
  return made;
}

// XML has no place for control characters.
const svgText = (x, y, text, style = {}) => svg("text", { x, y, ...style }, text.replace(/\p{Cc}/gu, " "));
const stroked = (d, { colour, width = 1, dashes = "none" }) =>
  svg("path", { d, fill: "none", stroke: colour, "stroke-width": width, "stroke-dasharray": dashes });

function markerAt(x, y, { symbol, size, colour, width = 1, opacity = 1 }, fill = colour) {
  const transform = `translate(${x.toFixed(2)},${y.toFixed(2)})`;
  return svg("path", { d: SYMBOLS[symbol](size), transform, fill, stroke: colour, "stroke-width": width, opacity });
}

function linePath(trace, scales) {
  return trace.x.map((value, at) => {
    if (value === null) return "";
    const [x, y] = [scales.x.pixelOf(value), scales.y.pixelOf(trace.y[at])];
    if ((trace.x[at - 1] ?? null) === null) return `M${x},${y}`;
    return trace.line.steps ? `H${x}V${y}` : `L${x},${y}`;
  }).join("");
}

function barsPath({ bars, ...trace }, scales) {
  const cap = bars.cap ?? 0;
  return trace.x.map((_, at) => {
    const [x, y] = SIDES.map((side) => scales[side].pixelOf(trace[side][at]));
    const [across, up] = SIDES.map((side) => bars[side][at]?.map(scales[side].pixelOf));
    return [
      across ? `M${across[0]},${y}H${across[1]}${across.map((end) => `M${end},${y - cap}v${2 * cap}`).join("")}` : "",
      up ? `M${x},${up[0]}V${up[1]}${up.map((end) => `M${x - cap},${end}h${2 * cap}`).join("")}` : "",
    ].join("");
  }).join("");
}

// Its text is at the end of large values, on the line's higher or lower side.
function levelLine({ level: { side, text, place }, line, ...trace }, { x, y }) {
  const [style, isHigher] = [{ "font-size": 11, fill: line.colour }, place === "higher"];
  if (side === "y") {
    const pixel = y.pixelOf(trace.y[0]);
    return [stroked(`M${x.start},${pixel}H${x.end}`, line), svgText(x.end - 4, pixel + (isHigher ? -4 : 13), text, { ...style, "text-anchor": "end" })];
  }
  const pixel = x.pixelOf(trace.x[0]);
  const anchor = { "text-anchor": isHigher ? "start" : "end" };
  return [stroked(`M${pixel},${y.start}V${y.end}`, line), svgText(pixel + (isHigher ? 4 : -4), y.end + 13, text, { ...style, ...anchor })];
}

function traceGroup(trace, scales) {
  const { marker, line, bars, texts } = trace;
  if (trace.level) return svg("g", {}, ...levelLine(trace, scales));
  const group = svg("g", { "data-kind": trace.kind });
  if (line) group.append(stroked(linePath(trace, scales), line));
  if (bars) group.append(stroked(barsPath(trace, scales), bars));
  for (const at of marker ? trace.x.keys() : []) {
    const [x, y] = SIDES.map((side) => scales[side].pixelOf(trace[side][at]));
    if (!scales.x.holds(x) || !scales.y.holds(y)) continue;
    const mark = markerAt(x, y, marker, marker.fills?.[at]);
    mark.dataset.point = trace.points[at];
    group.append(mark);
    if (texts?.[at]) group.append(svgText(x + marker.size / 2, y - marker.size / 2, texts[at], { fill: marker.colour, "font-weight": 700 }));
  }
  return group;
}

// The grid, the axes' lines, and their numbers and titles.
function axesGroup(axes, ticks, { x, y }) {
  const grid = [
    ...ticks.x.map((tick) => `M${x.pixelOf(tick)},${y.start}V${y.end}`),
    ...ticks.y.map((tick) => `M${x.start},${y.pixelOf(tick)}H${x.end}`),
  ];
  const title = { "text-anchor": "middle", "font-size": 14 };
  return svg("g", {},
    stroked(grid.join(""), { colour: "#eeeeee" }),
    stroked(`M${x.start},${y.end}V${y.start}H${x.end}`, { colour: INK }),
    ...ticks.x.map((tick) => svgText(x.pixelOf(tick), y.start + 17, TICK_TEXT.format(tick), { "text-anchor": "middle" })),
    ...ticks.y.map((tick) => svgText(x.start - 6, y.pixelOf(tick) + 4, TICK_TEXT.format(tick), { "text-anchor": "end" })),
    svgText((x.start + x.end) / 2, y.start + 39, axes.x.title, title),
    svgText(-(y.start + y.end) / 2, 16, axes.y.title, { ...title, transform: "rotate(-90)" }));
}

// The picture of a chart of this size, and the scales between its values and its pixels.
function drawn(traces, axes, width, height) {
  const textWidth = (ticks) => 12 * CHARACTER_WIDTH * Math.max(0, ...ticks.map((tick) => TICK_TEXT.format(tick).length));
  const roomAcross = Math.max(70, textWidth(ticksOf(axes.x, 10)) + 20);
  const ticks = { x: ticksOf(axes.x, Math.max(2, (width - 100) / roomAcross)), y: ticksOf(axes.y, Math.max(2, height / 55)) };
  const [left, right, top, bottom] = [36 + textWidth(ticks.y), width - Math.max(14, textWidth(ticks.x) / 2), 12, height - 48];
  const scales = { x: scaleOf(axes.x, left, right), y: scaleOf(axes.y, bottom, top) };
  const frame = svg("rect", { x: left, y: top, width: Math.max(right - left, 0), height: Math.max(bottom - top, 0) });
  const picture = svg("svg", { width, height, ...FONT },
    svg("clipPath", { id: "chart-frame" }, frame),
    axesGroup(axes, ticks, scales),
    svg("g", { "clip-path": "url(#chart-frame)" }, ...traces.map((trace) => traceGroup(trace, scales))));
  return { picture, scales };
}

// What stands for a trace in a legend, around a place.
function legendSign({ marker, line, bars }, x, y) {
  if (marker) return markerAt(x, y, marker);
  if (line) return stroked(line.steps ? `M${x - 9},${y - 4}h9v8h9` : `M${x - 9},${y}h18`, line);
  return stroked(`M${x},${y - 6}v12m-3,0h6m0,-12h-6`, bars);
}

// A chart that stands alone, as the text of a file: under a title and notes, and over a legend.
function standalone(traces, axes, title, notes) {
  const [width, chartHeight, lineHeight] = [900, 480, 17];
  const perLine = Math.floor(width / (11 * CHARACTER_WIDTH));
  const lines = notes.flatMap((note) => note.match(new RegExp(`\\S.{0,${perLine}}(?=\\s|$)|\\S+`, "g")) ?? []);
  const { picture } = drawn(traces, axes, width, chartHeight);
  const top = 30 + lineHeight * lines.length;
  picture.setAttribute("y", top);

  const legend = [];
  let [x, y] = [20, top + chartHeight + 12];
  for (const [name, [trace]] of groupBy(traces, (own) => own.name)) {
    const length = 36 + 12 * CHARACTER_WIDTH * name.length;
    if (x > 20 && x + length > width) [x, y] = [20, y + lineHeight + 3];
    legend.push(legendSign(trace, x, y), svgText(x + 14, y + 4, name));
    x += length;
  }
  const height = y + lineHeight;
  const whole = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...FONT },
    svg("rect", { width, height, fill: "#fff" }),
    svgText(14, 22, title, { "font-size": 14 }),
    ...lines.map((line, at) => svgText(14, 22 + lineHeight * (at + 1), line, { "font-size": 11 })),
    picture,
    ...legend);
  return new XMLSerializer().serializeToString(whole);
}
