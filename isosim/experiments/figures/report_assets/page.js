// The controls, and the one way in which the page changes: `change` the settings, then `show` them.
"use strict";

const MAX_CHOICES = 200;
const TABLE_SETTINGS = ["rows", "search", "sort", "order", "page"];
const CHOICE_SETTINGS = ["design", "beside"];
const isChartSetting = (name) => /^(zoom|hide|log)-/.test(name);

let shownView = null;
const shownSettings = {};

const choose = (point) => change({ design: data.ids[point] });

function change(changes) {
  // Another set of rows starts at its first page.
  const keepsRows = Object.keys(changes).every((name) => ["page", ...CHOICE_SETTINGS].includes(name) || isChartSetting(name));
  changeSettings(keepsRows ? changes : { ...changes, page: null });
  show();
}

// Whether a part of the page is out of date. One that is not is left alone, with its focus and any click under way.
function isStale(partName, ignores) {
  const own = JSON.stringify([...settings].filter(([name]) => !ignores(name)).sort());
  const stale = shownSettings[partName] !== own;
  shownSettings[partName] = own;
  return stale;
}

// What had the focus last, outside the details. It gets it back when they close.
let focusedOutside = chart;

// `dropped` are the settings of an address that could not be taken.
function show(dropped = []) {
  const focused = document.activeElement;
  const wasInDetails = byId("point").contains(focused);
  const view = (shownView = currentView());
  if (!view.passing.has(pointIn("design"))) settings.delete("design");
  writeAddress();
  if (isStale("filters", (name) => name !== "problem")) buildFilters();
  showControls();
  showMessage(dropped);
  const isLook = (name) => isChartSetting(name) || CHOICE_SETTINGS.includes(name);
  if (isStale("designs", isLook)) showDesigns(view);
  if (isStale("others", (name) => isLook(name) || TABLE_SETTINGS.includes(name))) {
    showSummary(view);
    showMeasured(view);
    showPublished(view);
    showRejected(view);
  }
  markChosenRows();
  if (isStale("details", (name) => isChartSetting(name) || TABLE_SETTINGS.includes(name))) showDetails(view);
  if (isStale("chart", (name) => TABLE_SETTINGS.includes(name))) drawChart(view);
  // A button that was built anew gets the focus back. Only the details lose theirs for good.
  if (wasInDetails && !byId("point").classList.contains("open")) (focusedOutside.isConnected ? focusedOutside : chart).focus();
  else if (!focused.isConnected) (byId(focused.id) ?? byId("point")).focus({ preventScroll: true });
  uncover(document.activeElement === chart ? chart.querySelector("[data-kind=ring]") : document.activeElement);
}

// In a narrow window, the details may open over the row or the marker that was chosen.
function uncover(chosen) {
  if (chosen === document.body || byId("point").contains(chosen) || !byId("point").classList.contains("open")) return;
  const [own, sheet] = [chosen, byId("point")].map((box) => box.getBoundingClientRect());
  if (getComputedStyle(byId("point")).position === "fixed" && own.bottom > sheet.top) scrollBy(0, own.bottom - sheet.top + 8);
}

function showMessage(dropped) {
  const wrong = [...controls()].filter((control) => !control.validity.valid).map(({ labels, min, max }) =>
    `${labels[0].textContent.trim()} takes a number from ${min} ${max ? `to ${max}` : "up"}, so this one is not applied.`);
  if (dropped.length) wrong.push(`Left out of the address, as this sweep cannot show it: ${dropped.join(", ")}.`);
  byId("message").textContent = wrong.join(" ");
}

function showSummary(view) {
  const { designs, front, places } = view.estimated;
  const objectives = view.objectives.map(heading).join(" and ");
  const isOfAxes = String(view.objectives) === String([view.x, view.y]);
  const measuredFronts = view.byTools.filter((own) => own.places.size).map((own) =>
    `${own.front.length} of ${counted(distinct([...own.places.keys()]).length, `${own.basis} design`)}`);
  const estimatedFront = `${readable(front.length)} of ${counted(designs.length, "feasible design")}${measuredFronts.length ? " by the estimates" : ""}`;
  let title = `On the front${isOfAxes ? "" : ` of ${objectives}`}: ${[...measuredFronts, ...(designs.length ? [estimatedFront] : [])].join(", and ")}`;
  if (!measuredFronts.length && designs.every((point) => places.get(point) === "unknown")) {
    title = designs.length ? `No front, as it needs ${objectives}, and these designs lack one` : "No feasible design passes the filters";
  }
  byId("front-title").textContent = title;
  byId("measured-note").hidden = !view.byTools.length;
}

// Only the keys that vary within this problem, so that no filter can contradict it.
function buildFilters() {
  const points = ownPoints();
  const keys = data.varied.flatMap((name) => {
    const values = unique(points.map((point) => keyOf(name, point)));
    if (values.length < 2 || values.length > MAX_CHOICES) return [];
    const known = values.filter((value) => value !== null);
    if (known.every((value) => typeof value === "number")) known.sort((a, b) => a - b);
    const options = known.map((value) => new Option(readable(value), String(value)));
    return [element("label", {}, heading(name), element("select", { id: `key-${name}` }, new Option("any", ""), ...options))];
  });
  const limits = limitedFigures().map((name) =>
    element("label", {}, limitLabel(name), element("input", { id: `limit-${name}`, type: "number", min: 0, step: "any" })));
  byId("filters").replaceChildren(...keys, ...limits);
}

// A control's id is the name of its setting.
const controls = () => document.querySelectorAll("form input, form select");

function showControls() {
  for (const control of controls()) {
    if (control.type === "checkbox") control.checked = setting(control.id) === "yes";
    else if (control.value !== setting(control.id) && control !== typingIn) control.value = setting(control.id);
  }
  // A value that no design has together with the other keys' values cannot be chosen.
  const [points, keys] = [ownPoints(), settingsOf("key-")];
  for (const select of byId("filters").querySelectorAll("select")) {
    const name = select.id.slice("key-".length);
    const matching = points.filter((point) => keys.every(([other, text]) => other === name || hasKey(point, other, text)));
    const possible = new Set(unique(matching.map((point) => keyOf(name, point))).map(String));
    for (const option of select.options) option.disabled = option.value !== "" && !possible.has(option.value);
  }
}

// The field whose text is left as the reader is typing it, though it may be no setting yet.
let typingIn = null;

// A control acts as it is typed in. If it waited for the focus to leave, it would rebuild the row that is being clicked.
function onInput({ target }) {
  const changes = { [target.id]: target.type === "checkbox" ? (target.checked ? "yes" : "no") : target.value };
  const unzoomed = target.id === "problem" ? SIDES : SIDES.filter((side) => side === target.id);
  for (const side of unzoomed) changes[`zoom-${side}`] = null;
  // Each technology has its own figure of area, so another problem may need other axes and limits.
  if (target.id === "problem" && data.groups[target.value].usualArea !== shownView.group.usualArea) {
    for (const name of [...SIDES, ...settingsOf("limit-").map(([limited]) => `limit-${limited}`)]) changes[name] = null;
  }
  typingIn = target.tagName === "INPUT" ? target : null;
  change(changes);
  typingIn = null;
}

function setUp() {
  const counts = groupBy(allPoints, (point) => cell("status", point));
  const count = (status) => `${readable(counts.get(status)?.length ?? 0)} ${status}`;
  byId("summary").textContent = ["ok", "infeasible", "failed"].map(count).join(", ");
  const problems = Object.keys(data.groups);
  byId("problem").append(...problems.map((name) => new Option(name, name)));
  byId("problem-control").hidden = problems.length < 2;
  for (const side of SIDES) byId(side).append(...Object.keys(data.axes).map((name) => new Option(heading(name), name)));

  for (const form of document.forms) Object.assign(form, { oninput: onInput, onsubmit: (event) => event.preventDefault() });
  byId("clear").onclick = () => {
    for (const control of controls()) if (control.type === "number") control.value = ""; // Also text that is no number.
    change(Object.fromEntries([...settings.keys()].filter((name) => name !== "problem").map((name) => [name, null])));
  };
  byId("zoom-in").onclick = () => zoom(2, shownView);
  byId("zoom-out").onclick = () => zoom(0.5, shownView);
  byId("zoom-whole").onclick = showWhole;
  byId("download-svg").onclick = () => downloadFigure(shownView);
  byId("download-csv").onclick = () => downloadTable(shownView);
  addEventListener("hashchange", () => show(readAddress()));
  addEventListener("focusin", ({ target }) => {
    if (!byId("point").contains(target)) focusedOutside = target;
  });
  // In a search that has text, Escape clears that first.
  addEventListener("keydown", ({ key, target }) => key === "Escape" && !(target.type === "search" && target.value) && closeDetails());
  addEventListener("resize", () => {
    if (byId("designs").contains(document.activeElement)) return;
    showDesigns(shownView);
    markChosenRows();
  });

  show(readAddress());
  listenOnChart(() => shownView);
  document.body.dataset.ready = "true";
}

setUp();
