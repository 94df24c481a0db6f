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
const toolsOf = (point) => `${measured("basis", point)} by ${measured("tool", point)}`;
// Whether tools measured what the model estimates. Yosys's counts for the 7 series are something else.
const isConfirmed = (point) => cell("measured", point) !== null && data.groups[cell("group", point)].measuresWhatIsEstimated;
// A measurement also holds exact counts, such as the cycles, which no tool measured.
const isMeasured = (name, point) => measured(name, point) !== null && !data.counts.includes(name);
const confirms = (name, point) => isConfirmed(point) && isMeasured(name, point);
const bestKnown = (name, point) => (confirms(name, point) ? measured : figure)(name, point);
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

// The objectives, with those to maximise negated. `valueOf` is `figure`, `measured` or `bestKnown`.
const costsOf = (point, objectives, valueOf) => objectives.map((name) => (data.axes[name].maximise ? -1 : 1) * valueOf(name, point));
const isNoWorse = (costs, others) => costs.every((cost, at) => cost <= others[at]);

// The same points, in the same order, as `non_dominated` in results/front.py gives.
function paretoFront(points, objectives, valueOf) {
  const compare = (a, b) => {
    const at = a.costs.findIndex((own, index) => own !== b.costs[index]);
    return at < 0 ? 0 : a.costs[at] - b.costs[at];
  };
  const dominates = (a, b) => isNoWorse(a.costs, b.costs) && compare(a, b) < 0;
  const front = [];
  for (const candidate of points.map((point) => ({ point, costs: costsOf(point, objectives, valueOf) })).sort(compare)) {
    if (!front.findLast((better) => dominates(better, candidate))) front.push(candidate);
  }
  return front.map(({ point }) => point);
}

// For each point that `--tolerance` takes off a front, one that stays in its stead. results/tolerance.py explains the rule.
function standInsOn(front, objectives, percent) {
  const burdens = (point) => objectives.map((name) => {
    const value = figure(name, point) || 1e-9;
    return data.axes[name].maximise ? 1 / value : value;
  });
  const product = (point) => burdens(point).reduce((a, b) => a * b);
  const [kept, standIns] = [[], new Map()];
  for (const point of percent ? [...front].sort((a, b) => product(a) - product(b)) : []) {
    const allowed = burdens(point).map((burden) => burden * (1 + percent / 100));
    const standIn = kept.find((other) => isNoWorse(other.burdens, allowed));
    if (standIn && !cell("measured", point)) standIns.set(point, standIn.point);
    else kept.push({ point, burdens: burdens(point) });
  }
  return standIns;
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
  if (!from || typeof from !== "number" || typeof to !== "number") return "";
  const percent = 100 * (to / from - 1);
  if (percent === 0) return "same";
  return percent >= 100 ? `×${readable(Number((to / from).toPrecision(3)))}` : `${percent > 0 ? "+" : "−"}${Math.abs(percent).toFixed(1)}%`;
}

const counted = (count, noun) => `${readable(count)} ${noun}${count === 1 ? "" : "s"}`;
const heading = (name) => data.headings[name];
const spelled = (name) => name.replaceAll("_", " ");

const phrasesOf = (point) => cell("worded", point).map((name) => data.phrases[name][codeIn(data.design[name], point)]);
// A design by its swept keys, or a published one by its authors.
const describe = (point) => (isPublished(point) ? cell("citation", point) : phrasesOf(point).join(", ") || keyOf("machine", point));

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
