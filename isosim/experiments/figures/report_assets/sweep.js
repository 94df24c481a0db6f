// The sweep's data, and its front. A point is its position in the columns.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const allPoints = data.ids.map((_, point) => point);

const cell = (name, point) => data.pool[data.columns[name][point]];
const keyOf = (name, point) => data.pool[data.design[name][point]];
const figure = (name, point) => data.figures[name]?.[point] ?? null;
const unique = (values) => [...new Set(values)];

const measured = (name, point) => cell("measured", point)?.[name] ?? null;

const AREAS = data.areas;

function groupBy(items, nameOf) {
  const groups = new Map();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

// The first of each set of points that differ only in keys without effect.
function distinct(points) {
  return [...groupBy(points, (point) => cell("distinct", point)).values()].map(([first]) => first);
}

function isExtrapolated(point, names) {
  return cell("extrapolated", point).some((name) => names.includes(name));
}

// The same points, in the same order, as `isosim pareto` gives.
function paretoFront(feasible, objectives) {
  const cost = (name, point) => (data.axes[name].maximise ? -1 : 1) * figure(name, point);
  const compare = (a, b) => a.costs.map((one, at) => one - b.costs[at]).find(Boolean) ?? 0;
  const dominates = (a, b) => a.costs.every((one, at) => one <= b.costs[at]) && compare(a, b) < 0;
  const ordered = feasible
    .filter((point) => !cell("unchecked", point))
    .filter((point) => objectives.every((name) => figure(name, point) !== null))
    .map((point) => ({ point, costs: objectives.map((name) => cost(name, point)) }))
    .sort(compare);
  const front = [];
  for (const one of ordered) {
    if (!front.findLast((better) => dominates(better, one))) front.push(one);
  }
  return front.map((one) => one.point);
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const FOUR_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

function readable(value) {
  if (value === null || value === undefined) return "-";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  return (Math.abs(value) >= 1000 ? WHOLE : FOUR_DIGITS).format(value);
}

function describe(point) {
  const keys = data.varied.filter((name) => keyOf(name, point) !== null);
  return keys.map((name) => `${name} ${readable(keyOf(name, point))}`);
}
