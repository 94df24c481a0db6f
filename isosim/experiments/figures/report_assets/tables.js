// The tables of designs. A column has a `name`, a `title`, and `valueOf`, which takes a point.
"use strict";

const PAGE_ROWS = 50;
const MAX_REASONS = 20;
const PLACE_ORDER = Object.keys(PLACES);

const figureColumn = (name) => ({ name, title: heading(name), valueOf: (point) => figure(name, point), isFigure: true });
const bestKnownColumn = (name) => ({ ...figureColumn(name), valueOf: (point) => bestKnown(name, point), prefersMeasured: true });
const keyColumn = (name) => ({ name, title: heading(name), valueOf: (point) => keyOf(name, point) });
const cellColumn = (name, title) => ({ name, title, valueOf: (point) => cell(name, point) });
const DESIGN_COLUMN = { name: "design", title: "Design", valueOf: describe };
const PAPER_KEYS_COLUMN = { name: "keys", title: "Keys", valueOf: (point) => phrasesOf(point).join(", ") || null };
const ID_COLUMN = { name: "id", title: "Id", valueOf: (point) => data.ids[point] };
const SPREAD_COLUMN = {
  name: "spread",
  title: "Spread of cycles",
  isNumeric: true,
  valueOf: (point) => sampleRange("cycles", point)?.map((end) => percentChange(figure("cycles", point), end)).join(" to ") ?? null,
  rankOf: (point) => (isSampled(point) ? (cell("cycles_max", point) - cell("cycles_min", point)) / figure("cycles", point) : null),
};
const reasonColumn = (view) => ({ name: "why", title: "Reason", valueOf: (point) => reasonIn(view.rankingFor(point), point) || null });
const placeColumn = (view) => ({
  name: "place",
  title: "Place",
  valueOf: (point) => [PLACES[placeOf(point, view)].word, view.rankingFor(point).basis].filter(Boolean).join(", "),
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
      const made = element("td", { className: classes[index] }, ...([DESIGN_COLUMN, PAPER_KEYS_COLUMN].includes(column) ? inPhrases(text) : [text]));
      made.style.setProperty("--missing-digits", fractions[index] - fractionWidth(column.valueOf(point)));
      let estimate = made;
      if (column.prefersMeasured && confirms(column.name, point)) {
        estimate = element("small", {}, `est. ${readable(figure(column.name, point))}`);
        made.append(estimate);
        Object.assign(made, { title: toolsOf(point) }).classList.add("measured");
      }
      if (column.isFigure && isExtrapolated(point, [column.name])) estimate.classList.add("extrapolated");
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

// The search's terms. Words and numbers that follow each other in the designs' descriptions are one term,
// so a number goes with its own key in both "multiplier interval 1" and "1 adder".
function searchTerms(text) {
  const shape = (words) => words.toLowerCase().replace(/\d+([.,]\d+)*/g, "0");
  const known = shape(Object.values(data.phrases).flatMap(Object.values).join("\n"));
  const terms = [];
  for (const word of text.match(/[^\s=_]+/g) ?? []) {
    const isPart = terms.length > 0 && known.includes(shape(`${terms.at(-1)} ${word}`));
    terms.push(isPart ? `${terms.pop()} ${word}` : word);
  }
  return terms;
}

// A number must be whole: "2 multipliers" does not find 12 of them. One that is left on its own
// must share a phrase with the word before it, as in "radix 16", or else with the word after it.
function searchPatterns(text) {
  const terms = searchTerms(text);
  const sources = terms.map((term) => {
    const before = /^\d+(?![\da-f])/.test(term) ? "(?<![\\w.]|\\d,)" : "";
    const after = /(^| )[\d.,]+$/.test(term) ? "(?!\\w|[.,]\\d)" : "";
    return before + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after;
  });
  return sources.map((source, at) => {
    const neighbour = /^[\d.,]+$/.test(terms[at]) && (sources[at - 1] ?? sources[at + 1]);
    return new RegExp(neighbour ? `^(?=.*${source}).*${neighbour}` : source, "m");
  });
}

// Each term must stand in the design's words, its id, its place or its reason.
function searched(points, view) {
  const search = setting("search").toLowerCase().trim();
  const patterns = search.split(/,(?!\d{3})/).flatMap(searchPatterns);
  if (!patterns.length) return points;
  const columns = [DESIGN_COLUMN, ID_COLUMN, placeColumn(view), reasonColumn(view)];
  return points.filter((point) => {
    const lines = columns.map((column) => column.valueOf(point)).join("\n").replaceAll(", ", "\n").toLowerCase();
    const isItsId = search.length > 3 && data.ids[point].startsWith(search); // An id may start with digits alone.
    return isItsId || patterns.every((pattern) => pattern.test(lines));
  });
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

// Unknown values come last in either order, and ties go by the objectives.
function sorted(points, column, isDescending, view) {
  const signs = [isDescending ? -1 : 1, ...view.objectives.map((name) => (data.axes[name].maximise ? -1 : 1))];
  const entries = points.map((point) => ({
    point,
    values: [(column.rankOf ?? column.valueOf)(point), ...view.objectives.map((name) => bestKnown(name, point))],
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
  const keys = data.varied.filter((name) => view.ours.some((point) => keyOf(name, point) !== null));
  const reason = setting("rows") === "rejected" ? [reasonColumn(view)] : [];
  const results = [placeColumn(view), ...view.figures.map(bestKnownColumn), ...(view.ours.some(isSampled) ? [SPREAD_COLUMN] : [])];
  const byKeys = [...results, ...keys.map(keyColumn), ...reason];
  const inWords = [...results, DESIGN_COLUMN, ...reason];
  // Machines share few keys, so their columns would be mostly empty.
  const isMixed = unique(view.ours.map((point) => keyOf("machine", point))).length > 1;
  const layouts = [...(isMixed ? [] : [[...byKeys, ID_COLUMN], byKeys]), [...inWords, ID_COLUMN], inWords];
  const column = layouts.flat().find(({ name }) => name === setting("sort")) ?? placeColumn(view);
  return { points: sorted(searched(rowsOf(setting("rows"), view), view), column, setting("order") === "descending", view), layouts };
}

function showDesigns(view) {
  const { points, layouts } = designTable(view);
  const pages = Math.max(1, Math.ceil(points.length / PAGE_ROWS));
  const page = Math.min(Math.max(Math.trunc(setting("page")) || 1, 1), pages);
  const first = (page - 1) * PAGE_ROWS;
  const shown = points.slice(first, first + PAGE_ROWS);
  const range = pages > 1 ? `${readable(first + 1)} to ${readable(first + shown.length)} of ` : "";
  byId("count").textContent = `${range}${counted(points.length, "design")}`;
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
  const figures = view.figures.map(figureColumn);
  const columns = [DESIGN_COLUMN, ...problem, PAPER_KEYS_COLUMN, keyColumn("device"), ...figures, cellColumn("source", "As given in")];
  byId("published-designs").replaceChildren(pointTable(view.published, columns));
}

// Each figure's estimate, and beside it what the tools measured.
function showMeasured(view) {
  byId("measured-section").hidden = !view.measuredDesigns.length;
  const columns = unique([...view.figures, "luts"]).flatMap((name) => {
    const bases = unique(view.measuredDesigns.filter((point) => isMeasured(name, point)).map((point) => measured("basis", point)));
    const measurements = bases.map((basis) => ({
      name: `${basis}_${name}`,
      title: `${heading(name)}, ${basis}`,
      valueOf: (point) => (measured("basis", point) === basis ? measured(name, point) : null),
    }));
    return bases.length ? [{ ...figureColumn(name), title: `${heading(name)}, estimated` }, ...measurements] : [];
  });
  const tool = { name: "tool", title: "Tool", valueOf: (point) => measured("tool", point) };
  if (unique(view.measuredDesigns.map(tool.valueOf)).length > 1) columns.push(tool);
  byId("findings").replaceChildren(...view.group.findings.map((sentence) => element("li", {}, sentence)));
  byId("findings-title").textContent = `On the front of ${view.group.objectives.map(heading).join(" and ")}, without filters:`;
  byId("measured").replaceChildren(pointTable(view.measuredDesigns, [...columns, DESIGN_COLUMN, ID_COLUMN]));
}

// Reasons that differ in their numbers alone are counted together.
function showRejected(view) {
  const [wordOf, whyOf] = [placeColumn(view).valueOf, reasonColumn(view).valueOf];
  const kind = (point) => `${wordOf(point)} ${whyOf(point)?.replace(/\d[\d,.]*/g, "")}`;
  const groups = [...groupBy(rowsOf("rejected", view), kind).values()].sort((a, b) => b.length - a.length);
  byId("rejected-section").hidden = !groups.length;
  byId("rejected").replaceChildren(...groups.slice(0, MAX_REASONS).map(([first, ...others]) =>
    element("li", {}, `${readable(1 + others.length)} ${wordOf(first)}, such as: ${whyOf(first)}`)));
}

function markChosenRows() {
  const ids = ["design", "beside"].map(setting);
  for (const row of document.querySelectorAll("tr[data-id]")) row.ariaCurrent = ids.includes(row.dataset.id) ? "true" : null;
}

// What the tools measured, in the columns that any design has a value for.
function measuredColumns(view) {
  const cells = {
    ...Object.fromEntries(["basis", "tool", ...Object.keys(data.axes)].map((name) => [name, (point) => (isMeasured(name, point) ? measured(name, point) : null)])),
    pareto: (point) => (view.rankingFor(point).basis ? placeOf(point, view) === "front" : null),
    clocks_mhz: (point) => measured("clocks_mhz", point)?.join(" ") || null,
    critical_path: (point) => measured("critical_path", point)?.modules?.join(" > ") || null,
  };
  const columns = Object.entries(cells).map(([name, valueOf]) => ({ name: `measured_${name}`, valueOf }));
  return columns.filter(({ valueOf }) => view.measuredDesigns.some((point) => valueOf(point) !== null));
}

// Every page of the table in its order, with all keys and figures, named and unrounded as in results.csv.
function downloadTable(view) {
  const columns = [
    ID_COLUMN,
    { name: "place", valueOf: (point) => PLACES[placeOf(point, view)].word },
    ...Object.keys(data.design).filter((name) => allPoints.some((point) => !isPublished(point) && keyOf(name, point) !== null)).map(keyColumn),
    ...["problem", "status", "reason"].map((name) => cellColumn(name)),
    ...Object.keys(data.axes).map(figureColumn),
    ...(view.ours.some(isSampled) ? data.spreadColumns.map((name) => cellColumn(name)) : []),
    { name: "extrapolated", valueOf: (point) => cell("extrapolated", point).filter((name) => name in data.axes).join(" ") },
    ...["verified", "registers_used"].map((name) => cellColumn(name)),
    { name: "pareto", valueOf: (point) => placeIn(view.estimated, point) === "front" },
    ...measuredColumns(view),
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
