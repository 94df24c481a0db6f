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
  const asConfigured = x === data.plane[0] && y === data.plane[1];
  const objectives = asConfigured ? data.objectives : unique([x, y]);
  const belongs = (name) => data.sharedFront || name === problem;
  const passing = allPoints.filter((point) => belongs(cell("problem", point)) && filters.every((passes) => passes(point)));
  const calibratedOnly = !byId("extrapolated").checked;
  const feasible = distinct(passing).filter(
    (point) => cell("status", point) === "ok" && !(calibratedOnly && isExtrapolated(point, [x, y])),
  );
  return {
    ...state, x, y, objectives, feasible,
    rejected: passing.filter((point) => cell("status", point) !== "ok"),
    front: paretoFront(feasible, objectives),
    published: data.published.filter((row) => byId("published").checked && belongs(row.problem)),
    log: { x: byId("log-x").checked, y: byId("log-y").checked },
  };
}

function showChart(view = currentView()) {
  byId("chart-notes").textContent = drawChart(view).join(" ");
}

function showAll() {
  const view = currentView();
  showChart(view);
  const names = unique([...view.objectives, "cycles", "clock_mhz", "time_ms", "slices", "dsps"]);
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
  showRejected(view.rejected);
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
  const components = cell("components", point)
    .map((code) => data.pool[code])
    .map(([name, area]) => [name, ...AREAS.map((one) => area[one])]);
  const verdict = cell("reason", point) || "its outputs equal those of the plain evaluation";
  const command = Object.assign(element("pre", `isosim export . --point ${id} --out ${id}`), { id: "export" });
  const hint = "Run it in this sweep's folder. A machine without Verilog needs --image-only.";
  byId("point").replaceChildren(
    element("h2", keys.includes("name") ? `${keyOf("name", point)} (${id})` : id),
    element("p", `${cell("problem", point)}, ${cell("status", point)}: ${verdict}`),
    ...(cell("verified", point) ? [command, Object.assign(element("p", hint), { className: "note" })] : []),
    ...(cell("notes", point) ?? []).map((note) => element("p", note)),
    ...part("Figures", ["figure", "value", "error"], figures),
    ...part("Area by component", ["component", ...AREAS], components),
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
  const problems = unique(allPoints.map((point) => cell("problem", point)));
  byId("problem").append(...problems.map((name) => new Option(name, name)));
  byId("problem-control").hidden = data.sharedFront || problems.length < 2;
  ["x", "y"].forEach((side, at) => {
    for (const name of Object.keys(data.axes)) {
      byId(side).append(new Option(name, name, name === data.plane[at], name === data.plane[at]));
    }
    byId(`log-${side}`).defaultChecked = data.log.includes(side);
  });
  data.varied.forEach(addKeyFilter);
  ["slices", "dsps", "brams", "time_ms"].filter((name) => name in data.axes).forEach(addLimitFilter);

  const refresh = () => {
    state.zoom = {};
    showAll();
  };
  Object.assign(byId("controls"), { onchange: refresh, onsubmit: (event) => event.preventDefault() });
  byId("clear").onclick = () => {
    byId("controls").reset();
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
