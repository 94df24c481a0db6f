// The tables of designs. A column has a `name`, a `title`, and `valueOf`, which takes a point.
"use strict";

const PAGE_ROWS = 50;
const MAX_REASONS = 20;
const PLACE_ORDER = Object.keys(PLACES);

const figureColumn = (name) => ({ name, title: heading(name), valueOf: (point) => figure(name, point), isFigure: true });
const keyColumn = (name) => ({ name, title: heading(name), valueOf: (point) => keyOf(name, point) });
const cellColumn = (name, title) => ({ name, title, valueOf: (point) => cell(name, point) || null });
const DESIGN_COLUMN = { name: "design", title: "Design", valueOf: describe };
const ID_COLUMN = { name: "id", title: "Id", valueOf: (point) => data.ids[point] };
const SPREAD_COLUMN = {
  name: "spread",
  title: "Spread of cycles",
  isNumeric: true,
  valueOf: (point) => sampleRange("cycles", point)?.map((end) => percentChange(figure("cycles", point), end)).join(" to ") ?? null,
  rankOf: (point) => (isSampled(point) ? (cell("cycles_max", point) - cell("cycles_min", point)) / figure("cycles", point) : null),
};
const placeColumn = (view) => ({
  name: "place",
  title: "Place",
  valueOf: (point) => PLACES[placeOf(point, view)].word,
  rankOf: (point) => PLACE_ORDER.indexOf(placeOf(point, view)),
});

// A table is one stop for Tab. The arrows move in it, and every key that it has no use for is left alone.
function onRowKey(event) {
  const rows = [...event.currentTarget.rows];
  const at = rows.indexOf(event.target);
  const target = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
  const chooses = event.key === "Enter" || event.key === " ";
  if (event.altKey || event.ctrlKey || event.metaKey || (target === undefined && !chooses)) return;
  event.preventDefault();
  if (chooses) event.target.click();
  else rows[target]?.focus();
}

// In digits, with the decimal point as half of one. A column makes up the difference, so that its points align.
function fractionWidth(value) {
  const [, decimals] = typeof value === "number" ? readable(value).split(".") : [];
  return decimals ? decimals.length + 0.5 : 0;
}

function pointTable(points, columns, headerOf = (column) => element("th", {}, column.title)) {
  const classes = columns.map((column) =>
    (column.isFigure || column.isNumeric || points.some((point) => typeof column.valueOf(point) === "number") ? "number" : `text-${column.name}`));
  const fractions = columns.map((column) => Math.max(...points.map((point) => fractionWidth(column.valueOf(point)))));
  const rows = points.map((point, at) => {
    const cells = columns.map((column, index) => {
      const text = readable(column.valueOf(point));
      const made = element("td", { className: classes[index] }, ...(column === DESIGN_COLUMN ? inPhrases(text) : [text]));
      made.style.setProperty("--missing-digits", fractions[index] - fractionWidth(column.valueOf(point)));
      if (column.isFigure && isExtrapolated(point, [column.name])) made.classList.add("extrapolated");
      if (cell("idle_keys", point)?.includes(column.name)) Object.assign(made, { title: "No effect on this design" }).classList.add("idle");
      return made;
    });
    const row = element("tr", { tabIndex: at ? -1 : 0, onclick: () => choose(point) }, ...cells);
    row.onfocus = () => rows.forEach((other) => { other.tabIndex = other === row ? 0 : -1; });
    row.dataset.id = data.ids[point];
    return row;
  });
  const headers = columns.map((column, index) => Object.assign(headerOf(column), { className: classes[index], scope: "col" }));
  return element("table", {}, element("thead", {}, element("tr", {}, ...headers)), element("tbody", { onkeydown: onRowKey }, ...rows));
}

// Shows the first of the layouts that fits, so that no number is cut off at the edge.
function showFitting(box, points, layouts, headerOf) {
  for (const columns of layouts) {
    box.replaceChildren(pointTable(points, columns, headerOf));
    if (box.scrollWidth <= box.clientWidth) return;
  }
}

function sortingHeader(column) {
  const isSorted = (setting("sort") || "place") === column.name;
  const isDescending = isSorted && setting("order") === "descending";
  const onclick = () => change({ sort: column.name, order: isSorted && !isDescending ? "descending" : null });
  const ariaSort = isSorted ? (isDescending ? "descending" : "ascending") : null;
  return element("th", { ariaSort }, element("button", { type: "button", id: `sort-${column.name}`, onclick }, column.title));
}

// Each word of the search must stand in the design's words, its id, its place or its reason.
// A number goes with the word after it, and must be whole: "2 multipliers" does not find 12 of them.
function searchPatterns() {
  const terms = setting("search").toLowerCase().match(/(?<!\S)[\d.]+ [^\s,]+|[^\s,]+/g) ?? [];
  return terms.map((term) => {
    const before = /^\d+(?![\da-f])/.test(term) ? "(?<![\\w.])" : "";
    const after = /^[\d.]+$/.test(term) ? "(?![\\d.])" : "";
    return new RegExp(before + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
  });
}

function searched(points, view) {
  const patterns = searchPatterns();
  if (!patterns.length) return points;
  return points.filter((point) => {
    const text = [describe(point), data.ids[point], PLACES[placeOf(point, view)].word, cell("why", point)].join(", ").toLowerCase();
    return patterns.every((pattern) => pattern.test(text));
  });
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

// Unknown values come last in either order, and ties go by the objectives.
function sorted(points, columns, view) {
  const column = columns.find(({ name }) => name === setting("sort")) ?? placeColumn(view);
  const signs = [setting("order") === "descending" ? -1 : 1, ...view.objectives.map((name) => (data.axes[name].maximise ? -1 : 1))];
  const entries = points.map((point) => ({
    point,
    values: [(column.rankOf ?? column.valueOf)(point), ...view.objectives.map((name) => figure(name, point))],
  }));
  entries.sort((first, second) => {
    const at = first.values.findIndex((value, index) => value !== second.values[index]);
    if (at < 0) return 0;
    const [a, b] = [first.values[at], second.values[at]];
    if (a === null || b === null) return a === null ? 1 : -1;
    return signs[at] * (typeof a === "number" && typeof b === "number" ? a - b : COLLATOR.compare(a, b));
  });
  return entries.map(({ point }) => point);
}

// The rows of the table of all designs, on all its pages, and its layouts from the widest on.
function designTable(view) {
  const chosen = { front: view.front, feasible: view.feasible, rejected: view.rejected }[setting("rows")] ?? view.ours;
  const keys = data.varied.filter((name) => view.ours.some((point) => keyOf(name, point) !== null));
  const reason = setting("rows") === "rejected" ? [cellColumn("why", "Reason")] : [];
  const results = [placeColumn(view), ...view.figures.map(figureColumn), ...(view.ours.some(isSampled) ? [SPREAD_COLUMN] : [])];
  const byKeys = [...results, ...keys.map(keyColumn), ...reason];
  const inWords = [...results, DESIGN_COLUMN, ...reason];
  // Machines share few keys, so their columns would be mostly empty.
  const isMixed = unique(view.ours.map((point) => keyOf("machine", point))).length > 1;
  const layouts = [...(isMixed ? [] : [[...byKeys, ID_COLUMN], byKeys]), [...inWords, ID_COLUMN], inWords];
  return { points: sorted(searched(chosen, view), layouts.flat(), view), layouts };
}

function showDesigns(view) {
  const { points, layouts } = designTable(view);
  const pages = Math.max(1, Math.ceil(points.length / PAGE_ROWS));
  const page = Math.min(Math.max(Math.trunc(setting("page")) || 1, 1), pages);
  const first = (page - 1) * PAGE_ROWS;
  const shown = points.slice(first, first + PAGE_ROWS);
  const range = pages > 1 ? `${readable(first + 1)} to ${readable(first + shown.length)} of ` : "";
  byId("count").textContent = `${range}${readable(points.length)} ${points.length === 1 ? "design" : "designs"}`;
  for (const [id, target] of [["earlier", page - 1], ["later", page + 1]]) {
    const exists = target >= 1 && target <= pages;
    // A disabled button would lose the focus.
    const onclick = () => exists && change({ page: target > 1 ? String(target) : null });
    Object.assign(byId(id), { hidden: pages === 1, ariaDisabled: String(!exists), onclick });
  }
  if (shown.length) showFitting(byId("designs"), shown, layouts, sortingHeader);
  else byId("designs").replaceChildren(element("p", {}, "No design passes the filters and the search."));
}

function showPublished(view) {
  byId("published-section").hidden = !view.published.length;
  const problem = unique(view.published.map((point) => cell("problem", point))).length > 1 ? [cellColumn("problem", "Problem")] : [];
  const columns = [DESIGN_COLUMN, ...problem, ...view.figures.map(figureColumn), cellColumn("source", "As given in")];
  byId("published-designs").replaceChildren(pointTable(view.published, columns));
}

// Each figure's estimate, and beside it what the tools measured.
function showMeasured(view) {
  byId("measured-section").hidden = !view.confirmed.length;
  const columns = unique([...view.figures, "luts"]).filter((name) => name !== "cycles").flatMap((name) => {
    const bases = unique(view.confirmed.filter((point) => measured(name, point) !== null).map((point) => measured("basis", point)));
    const measurements = bases.map((basis) => ({
      name: `${basis}_${name}`,
      title: `${heading(name)}, ${basis}`,
      valueOf: (point) => (measured("basis", point) === basis ? measured(name, point) : null),
    }));
    return bases.length ? [{ ...figureColumn(name), title: `${heading(name)}, estimated` }, ...measurements] : [];
  });
  const tool = { name: "tool", title: "Tool", valueOf: (point) => measured("tool", point) };
  if (unique(view.confirmed.map(tool.valueOf)).length > 1) columns.push(tool);
  byId("findings").replaceChildren(...view.group.findings.map((sentence) => element("li", {}, sentence)));
  byId("findings-title").textContent = `On the front of ${view.group.objectives.map(heading).join(" and ")}, without filters:`;
  byId("measured").replaceChildren(pointTable(view.confirmed, [...columns, DESIGN_COLUMN, ID_COLUMN]));
}

// Reasons that differ in their numbers alone are counted together.
function showRejected(view) {
  const kind = (point) => `${cell("status", point)} ${cell("reason", point).replace(/\d[\d,.]*/g, "")}`;
  const groups = [...groupBy(view.rejected, kind).values()].sort((a, b) => b.length - a.length);
  byId("rejected-section").hidden = !groups.length;
  byId("rejected").replaceChildren(...groups.slice(0, MAX_REASONS).map(([first, ...others]) =>
    element("li", {}, `${readable(1 + others.length)} ${cell("status", first)}, such as: ${cell("why", first)}`)));
}

function markChosenRows() {
  const ids = ["design", "beside"].map(setting);
  for (const row of document.querySelectorAll("tr[data-id]")) row.ariaCurrent = ids.includes(row.dataset.id) ? "true" : null;
}

// Every page of the table in its order, with all keys and figures, named and unrounded as in results.csv.
function downloadTable(view) {
  const columns = [
    ID_COLUMN,
    placeColumn(view),
    ...Object.keys(data.design).map(keyColumn),
    ...["problem", "status", "reason"].map((name) => cellColumn(name)),
    ...Object.keys(data.axes).map(figureColumn),
    ...(view.ours.some(isSampled) ? data.spreadColumns.map((name) => cellColumn(name)) : []),
    { name: "extrapolated", valueOf: (point) => cell("extrapolated", point).filter((name) => name in data.axes).join(" ") },
  ];
  const field = (value) => {
    if (typeof value !== "string") return value ?? "";
    const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value; // Or a spreadsheet would run it.
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = designTable(view).points.map((point) => columns.map((column) => column.valueOf(point)));
  const lines = [columns.map(({ name }) => name), ...rows].map((values) => `${values.map(field).join(",")}\n`);
  download("designs.csv", "text/csv;charset=utf-8", lines.join(""));
}
