// The controls, the tables and the chosen point. Data enters the page as text nodes only.
"use strict";

const byId = (id) => document.getElementById(id);
const MAX_ROWS = 200;
const MAX_CHOICES = 200;
const state = { chosen: null, zoom: {} };
const filters = [];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function table(header, rows, points = []) {
  const numeric = header.map((_, at) => rows.some((row) => typeof row[at] === "number"));
  const line = (tag, values) =>
    element("tr", ...values.map((value, at) =>
      Object.assign(element(tag, readable(value)), { className: numeric[at] ? "number" : "" })));
  const body = rows.map((row) => line("td", row));
  points.forEach((point, at) => {
    const onkeydown = (event) => event.key === "Enter" && choose(point);
    Object.assign(body[at], { tabIndex: 0, onclick: () => choose(point), onkeydown });
    body[at].dataset.id = data.ids[point];
  });
  return element("table", element("thead", line("th", header)), element("tbody", ...body));
}

function pointTable(points, names, valueOf, most = Infinity) {
  const keys = data.varied.filter((name) => points.some((point) => keyOf(name, point) !== null));
  const shown = points.slice(0, most);
  const rows = shown.map((point) => [
    data.ids[point],
    ...keys.map((name) => keyOf(name, point)),
    ...names.map((name) => valueOf(name, point)),
  ]);
  const more = `The first ${most} of ${readable(points.length)}; filter, or see results.csv, for the others.`;
  return element("div", table(["id", ...keys, ...names], rows, shown), points.length > most ? more : "");
}

function currentView() {
  const [x, y, problem] = ["x", "y", "problem"].map((id) => byId(id).value);
  const group = data.groups[problem];
  const asConfigured = x === group.plane[0] && y === group.plane[1];
  const objectives = asConfigured ? group.objectives : unique([x, y]);
  const passing = allPoints.filter((point) => cell("group", point) === problem && filters.every((passes) => passes(point)));
  const calibratedOnly = !byId("extrapolated").checked;
  const feasible = distinct(passing).filter(
    (point) => cell("status", point) === "ok" && !(calibratedOnly && isExtrapolated(point, [x, y])),
  );
  return {
    ...state, x, y, objectives, feasible, group,
    confirmed: passing.filter((point) => cell("measured", point)),
    rejected: passing.filter((point) => cell("status", point) !== "ok"),
    front: paretoFront(feasible, objectives),
    published: data.published.filter((row) => byId("published").checked && group.publishedProblems.includes(row.problem)),
    log: { x: byId("log-x").checked, y: byId("log-y").checked },
  };
}

function showChart(view = currentView()) {
  byId("chart-notes").textContent = drawChart(view).join(" ");
}

function showAll() {
  const view = currentView();
  showChart(view);
  const names = unique([...view.objectives, ...view.group.figures]);
  const valueOf = (name, point) => (name === "extrapolated" ? isExtrapolated(point, names) : figure(name, point));
  const count = `${readable(view.front.length)} of ${readable(view.feasible.length)} feasible points`;
  byId("front-title").textContent = `The front of ${view.objectives.join(" and ")}: ${count}`;
  byId("front").replaceChildren(
    view.front.length
      ? pointTable(view.front, [...names, "extrapolated"], valueOf)
      : "No point that passes the filters is feasible and has these figures.",
  );
  const columns = ["source", "label", ...(data.sharedFront ? ["problem"] : []), ...names];
  byId("published-section").hidden = !view.published.length;
  byId("published-designs").replaceChildren(table(columns, view.published.map((row) => columns.map((name) => row[name]))));
  showMeasured(view, names);
  showRejected(view.rejected);
}

// Each figure's estimate, and beside it what the tools measured.
function showMeasured(view, names) {
  byId("measured-section").hidden = !view.confirmed.length;
  const columns = new Map();
  for (const name of unique([...names, "luts"]).filter((figureName) => figureName !== "cycles")) {
    const known = view.confirmed.filter((point) => measured(name, point) !== null);
    if (known.length) columns.set(`estimated ${name}`, (point) => figure(name, point));
    for (const basis of unique(known.map((point) => measured("basis", point)))) {
      columns.set(`${basis} ${name}`, (point) => (measured("basis", point) === basis ? measured(name, point) : null));
    }
  }
  const toolOf = (point) => measured("tool", point);
  if (unique(view.confirmed.map(toolOf)).length > 1) columns.set("tool", toolOf);
  byId("findings").replaceChildren(...view.group.findings.map((sentence) => element("li", sentence)));
  byId("findings-title").textContent = `On the front of ${view.group.objectives.join(" and ")}, without filters:`;
  byId("measured").replaceChildren(pointTable(view.confirmed, [...columns.keys()], (name, point) => columns.get(name)(point), MAX_ROWS));
}

// Reasons that differ in their numbers alone go under one heading.
function showRejected(points) {
  const kind = (point) => `${cell("status", point)} ${cell("reason", point).replace(/\d[\d,.]*/g, "")}`;
  const groups = [...groupBy(points, kind).values()].sort((a, b) => b.length - a.length);
  byId("rejected-section").hidden = !points.length;
  byId("rejected").replaceChildren(...groups.slice(0, MAX_ROWS).map((group) => {
    const heading = `${readable(group.length)} ${cell("status", group[0])}, such as: ${cell("reason", group[0])}`;
    const list = Object.assign(element("div"), { className: "scroll" });
    const ontoggle = () => list.replaceChildren(pointTable(group, ["reason"], cell, MAX_ROWS));
    return Object.assign(element("details", element("summary", heading), list), { ontoggle });
  }));
}

function choose(point) {
  state.chosen = point;
  const id = data.ids[point];
  const part = (title, header, rows) => (rows.length ? [element("h3", title), table(header, rows)] : []);
  const entries = (name) => Object.entries(cell(name, point) ?? {});
  const figures = Object.keys(data.axes).filter((name) => figure(name, point) !== null).map((name) => {
    const error = cell("errors", point)[name];
    const remarks = [error ? `±${(100 * error).toFixed(1)}%` : "", isExtrapolated(point, [name]) ? "extrapolated" : ""];
    return [name, figure(name, point), remarks.join(" ")];
  });
  const keys = Object.keys(data.design).filter((name) => keyOf(name, point) !== null);
  const parts = cell("components", point).map((code) => data.pool[code]);
  const areas = AREAS.filter((name) => parts.some(([, area]) => (area[name] ?? null) !== null));
  const components = parts.map(([name, area]) => [name, ...areas.map((resource) => area[resource])]);
  const measurement = cell("measured", point);
  const measuredFigures = measurement ? [
    ...Object.keys(data.axes).filter((name) => name !== "cycles" && measurement[name] !== null)
      .map((name) => [name, measurement[name]]),
    ["MHz with each seed", measurement.clocks_mhz.join(", ")],
    ["critical path", measurement.critical_path?.modules?.join(" → ")],
  ].filter(([, value]) => value || value === 0) : [];
  const verdict = cell("reason", point) || "its outputs equal those of the plain evaluation";
  const command = Object.assign(element("pre", `isosim export . --point ${id} --out ${id}`), { id: "export" });
  const hint = "Run it in this sweep's folder. A machine without Verilog needs --image-only.";
  byId("point").replaceChildren(
    element("h2", keys.includes("name") ? `${keyOf("name", point)} (${id})` : id),
    element("p", `${cell("problem", point)}, ${cell("status", point)}: ${verdict}`),
    ...(cell("verified", point) ? [command, Object.assign(element("p", hint), { className: "note" })] : []),
    ...(cell("notes", point) ?? []).map((note) => element("p", note)),
    ...part("Figures", ["figure", "value", "error"], figures),
    ...part(`Measured by ${measurement?.tool}`, ["figure", measurement?.basis], measuredFigures),
    ...part("Area by component", ["component", ...areas], components),
    ...part("Cycles by phase", ["phase", "cycles"], entries("phases")),
    ...part("Longest paths", ["unit", "ns"], entries("paths_ns")),
    ...part("System", ["figure", "value"], entries("system")),
    ...part("Design", ["key", "value"], keys.map((name) => [name, String(keyOf(name, point))])),
  );
  for (const row of document.querySelectorAll("tr[data-id]")) row.classList.toggle("chosen", row.dataset.id === id);
  showChart();
}

function addKeyFilter(name) {
  const codes = unique(data.design[name]).filter((code) => data.pool[code] !== null);
  if (codes.length > MAX_CHOICES) return;
  const options = codes.map((code) => new Option(readable(data.pool[code]), code));
  const select = Object.assign(element("select", new Option("any", ""), ...options), { id: `key-${name}` });
  byId("filters").append(element("label", name, select));
  filters.push((point) => select.value === "" || data.design[name][point] === Number(select.value));
}

function addLimitFilter(name) {
  const input = Object.assign(element("input"), { id: `most-${name}`, type: "number", min: 0, step: "any" });
  byId("filters").append(element("label", `${name}, at most`, input));
  filters.push((point) => input.value === "" || figure(name, point) <= input.valueAsNumber);
}

function setUp() {
  const counts = groupBy(allPoints, (point) => cell("status", point));
  const count = (status) => `${readable(counts.get(status)?.length ?? 0)} ${status}`;
  byId("summary").textContent = ["ok", "infeasible", "failed"].map(count).join(", ");
  const problems = Object.keys(data.groups);
  byId("problem").append(...problems.map((name) => new Option(name, name)));
  byId("problem-control").hidden = problems.length < 2;
  ["x", "y"].forEach((side) => {
    byId(side).append(...Object.keys(data.axes).map((name) => new Option(name, name)));
    byId(`log-${side}`).defaultChecked = data.log.includes(side);
  });
  data.varied.forEach(addKeyFilter);
  const limited = unique([...Object.values(data.groups).flatMap((group) => group.figures), "brams"]);
  limited.filter((name) => name in data.axes && !["cycles", "clock_mhz"].includes(name)).forEach(addLimitFilter);

  // Each technology has its own figure of area, so another group may need other axes.
  let shownPlane = [];
  const setAxes = () => {
    shownPlane = data.groups[byId("problem").value].plane;
    [byId("x").value, byId("y").value] = shownPlane;
  };
  byId("problem").onchange = () => {
    if (String(data.groups[byId("problem").value].plane) !== String(shownPlane)) setAxes();
  };
  setAxes();

  const refresh = () => {
    state.zoom = {};
    showAll();
  };
  Object.assign(byId("controls"), { onchange: refresh, onsubmit: (event) => event.preventDefault() });
  byId("clear").onclick = () => {
    byId("controls").reset();
    setAxes();
    refresh();
  };
  showAll();
  chart.on("plotly_click", ({ points: [{ customdata }] }) => customdata && choose(data.ids.indexOf(customdata)));
  chart.on("plotly_relayout", () => {
    const ranges = ["x", "y"].map((side) => [side, chart.layout[`${side}axis`]]);
    state.zoom = Object.fromEntries(ranges.filter(([, axis]) => !axis.autorange).map(([side, axis]) => [side, axis.range]));
    showChart();
  });
  document.body.dataset.ready = "true";
}

setUp();
