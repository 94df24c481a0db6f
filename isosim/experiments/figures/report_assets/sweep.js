// The sweep's data, its front, and both in words. A point is a position in the columns.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const allPoints = data.ids.map((_, point) => point);

// A column whose cells are all the same is stored as one code.
const codeIn = (column, point) => (typeof column === "number" ? column : column[point]);
const cell = (name, point) => data.pool[codeIn(data.columns[name], point)];
const keyOf = (name, point) => data.pool[codeIn(data.design[name], point)];
const figure = (name, point) => data.figures[name]?.[point] ?? null;
const measured = (name, point) => cell("measured", point)?.[name] ?? null;
const isPublished = (point) => cell("status", point) === "published";
const hasNoArea = (point) => data.areas.every((area) => figure(area, point) === null);
const isExtrapolated = (point, names) => cell("extrapolated", point).some((name) => names.includes(name));
const unique = (values) => [...new Set(values)];
const isSampled = (point) => cell("cycles_deviation", point) > 0;

// A figure of the fastest sample and of the slowest, or null if they are the same.
function sampleRange(name, point) {
  const power = data.axes[name].powerOfCycles;
  if (!isSampled(point) || !power || figure(name, point) === null) return null;
  return ["cycles_min", "cycles_max"].map((end) => (figure(name, point) * cell(end, point) ** power) / figure("cycles", point) ** power);
}

function groupBy(items, nameOf) {
  const groups = new Map();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

// Points that differ only in keys without effect are one design, and have the same original.
const originalOf = (point) => data.repeats[point] ?? point;
const distinct = (points) => [...groupBy(points, originalOf).values()].map(([first]) => first);

// The same points, in the same order, as `isosim pareto` gives.
function paretoFront(feasible, objectives) {
  const cost = (name, point) => (data.axes[name].maximise ? -1 : 1) * figure(name, point);
  const compare = (a, b) => {
    const at = a.costs.findIndex((own, index) => own !== b.costs[index]);
    return at < 0 ? 0 : a.costs[at] - b.costs[at];
  };
  const dominates = (a, b) => a.costs.every((own, at) => own <= b.costs[at]) && compare(a, b) < 0;
  const ordered = feasible
    .filter((point) => !cell("unchecked", point))
    .filter((point) => objectives.every((name) => figure(name, point) !== null))
    .map((point) => ({ point, costs: objectives.map((name) => cost(name, point)) }))
    .sort(compare);
  const front = [];
  for (const candidate of ordered) {
    if (!front.findLast((better) => dominates(better, candidate))) front.push(candidate);
  }
  return front.map(({ point }) => point);
}

// The points that `isosim pareto --tolerance` keeps. results/tolerance.py explains the rule.
function withinTolerance(front, objectives, percent) {
  if (!percent) return front;
  const burdens = (point) => objectives.map((name) => {
    const value = figure(name, point) || 1e-9;
    return data.axes[name].maximise ? 1 / value : value;
  });
  const product = (point) => burdens(point).reduce((a, b) => a * b);
  const kept = new Map();
  for (const point of [...front].sort((a, b) => product(a) - product(b))) {
    const allowed = burdens(point).map((burden) => burden * (1 + percent / 100));
    const isCovered = [...kept.values()].some((other) => other.every((theirs, at) => theirs <= allowed[at]));
    if (cell("measured", point) || !isCovered) kept.set(point, burdens(point));
  }
  return front.filter((point) => kept.has(point));
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const FOUR_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

function readable(value) {
  if (value === null || value === undefined) return "-";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  return (Math.abs(value) >= 1000 ? WHOLE : FOUR_DIGITS).format(value);
}

// The number that the page shows for a value.
const asShown = (value) => Number(readable(value).replaceAll(",", ""));

function percentChange(from, to) {
  if (!from || to === null || to === undefined) return "";
  const percent = 100 * (to / from - 1);
  if (percent === 0) return "same";
  return percent >= 100 ? `×${readable(Number((to / from).toPrecision(3)))}` : `${percent > 0 ? "+" : "−"}${Math.abs(percent).toFixed(1)}%`;
}

const heading = (name) => data.headings[name];
const spelled = (name) => name.replaceAll("_", " ");

// A design by its swept keys, or a published one by its authors.
function describe(point) {
  if (isPublished(point)) return cell("citation", point);
  const phrases = cell("worded", point).map((name) => data.phrases[name][codeIn(data.design[name], point)]);
  return phrases.join(", ") || keyOf("machine", point);
}

// Data enters the page through this function alone, and so only as text.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A text for `element`, whose lines break after its commas if they can.
const inPhrases = (text) => text.split(/(?<=,)( )/).map((piece) => (piece === " " ? piece : element("span", { className: "phrase" }, piece)));

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
