// The panel for the chosen design, or for two designs side by side.
"use strict";

// What stands between backquotes is a command or a key.
const note = (text) =>
  element("p", { className: "note" }, ...text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece)));
const button = (id, text, onclick) => element("button", { type: "button", id, onclick }, text);

// A titled table, or nothing without rows. The first cell of a row names it.
function part(title, header, rows, ...notes) {
  if (!rows.length) return [];
  const line = (tag, [first, ...others]) => element("tr", {},
    element(tag, {}, first),
    ...others.map((value) => element(tag, { className: typeof value === "string" && tag === "td" ? "value" : "number" }, readable(value))));
  const table = element("table", {}, element("thead", {}, line("th", header)), element("tbody", {}, ...rows.map((row) => line("td", row))));
  return [element("h3", {}, title), table, ...notes.map(note)];
}

// A table of `numbersOf(point)`, a list of names with numbers: of one design, or of two with the change.
function numbersPart(title, [nameTitle, unit], points, numbersOf, ...notes) {
  const tables = points.map((point) => new Map(numbersOf(point)));
  const rows = unique(tables.flatMap((table) => [...table.keys()])).map((name) => {
    const values = tables.map((table) => table.get(name) ?? null);
    return [name, ...values, ...(points.length > 1 ? [percentChange(...values)] : [])];
  });
  return part(title, [nameTitle, ...(points.length > 1 ? ["A", "B", "Change"] : [unit])], rows, ...notes);
}

// The view's figures first. Of the products, only the usual one is added.
function figureNames(view) {
  const simple = Object.keys(data.axes).filter((name) => data.axes[name].factors.length === 1);
  return unique([...view.figures, `${view.group.usualArea}_time`, ...simple]);
}

function errorOf(name, point) {
  const error = cell("errors", point)[name];
  return isExtrapolated(point, [name]) ? "extrapolated" : error ? `±${(100 * error).toFixed(1)}%` : "";
}

function figuresPart(points, view) {
  const known = (point) => figureNames(view).filter((name) => figure(name, point) !== null);
  if (points.length === 1) {
    const [point] = points;
    const rows = known(point).map((name) => [heading(name), figure(name, point), errorOf(name, point)]);
    return part("Figures", ["Figure", "Value", isPublished(point) ? "" : "Error"], rows);
  }
  const doubts = points.flatMap((point, at) => {
    const errors = view.objectives.filter((name) => errorOf(name, point)).map((name) => `${heading(name)} ${errorOf(name, point)}`);
    return errors.length ? [`Estimates of ${"AB"[at]}: ${errors.join(", ")}.`] : [];
  });
  const figuresOf = (point) => known(point).map((name) => [heading(name), figure(name, point)]);
  return numbersPart("Figures", ["Figure"], points, figuresOf, ...doubts);
}

function spreadPart(points) {
  const spreadOf = (point) => (isSampled(point) ? data.spreadColumns.map((name) => [heading(name), cell(name, point)]) : []);
  return numbersPart("Spread over the inputs", ["Figure", "Value"], points, spreadOf);
}

function measuredPart(point) {
  const measurement = cell("measured", point);
  if (!measurement) return [];
  const rows = [
    ...Object.keys(data.axes).filter((name) => name !== "cycles").map((name) => [heading(name), measurement[name]]),
    ["Clock with each seed (MHz)", measurement.clocks_mhz.join(", ")],
    ["Critical path", measurement.critical_path?.modules?.join(" → ")],
  ];
  return part(`Measured by ${measurement.tool}`, ["Figure", measurement.basis], rows.filter(([, value]) => value || value === 0));
}

// One design has a column for each resource. Two are compared in the usual one.
function areaPart(points, view) {
  const componentsOf = (point) => cell("components", point).map((code) => data.pool[code]);
  if (points.length > 1) {
    const { usualArea } = view.group;
    const areasOf = (point) => componentsOf(point).map(([name, area]) => [name, area[usualArea]]);
    return numbersPart(`${heading(usualArea)} by component`, ["Component"], points, areasOf);
  }
  const components = componentsOf(points[0]);
  const resources = data.areas.filter((name) => components.some(([, area]) => (area[name] ?? null) !== null));
  const rows = components.map(([name, area]) => [name, ...resources.map((resource) => area[resource])]);
  return part("Area by component", ["Component", ...resources.map(heading)], rows);
}

const energyPart = (points) =>
  numbersPart("Energy by component (µJ)", ["Component", "Energy"], points, (point) => Object.entries(cell("components_uj", point) ?? {}));

function phasesPart(points) {
  const isLeftOut = (phase, point) => cell("counted_phases", point)?.includes(phase) === false;
  const phasesOf = (point) => Object.entries(cell("phases", point) ?? {})
    .map(([phase, cycles]) => [spelled(phase) + (isLeftOut(phase, point) ? " (not counted)" : ""), cycles]);
  const counted = unique(points.map((point) => cell("counted_phases", point)?.map(spelled).join(" + ")).filter(Boolean));
  const notes = counted.map((sum) => `The design's cycles and time count ${sum}.`);
  return numbersPart("Cycles by phase", ["Phase", "Cycles"], points, phasesOf, ...notes);
}

// All keys of one design, or those in which two differ.
function keysPart(points) {
  const shown = (name, point) => {
    const value = keyOf(name, point);
    const text = typeof value === "number" ? String(value) : readable(value);
    return value !== null && cell("idle_keys", point)?.includes(name) ? `${text} (no effect)` : text;
  };
  const rows = Object.keys(data.design).map((name) => [heading(name), ...points.map((point) => shown(name, point))]);
  if (points.length === 1) return part("Design", ["Key", "Value"], rows.filter(([, value]) => value !== "-"));
  return points.some(isPublished) ? [] : part("Where they differ", ["Key", "A", "B"], rows.filter(([, a, b]) => a !== b));
}

const EXPORTS = {
  verilog: { options: [], writes: "It writes the Verilog." },
  software: { options: [], writes: "It writes the processor's code." },
  image: { options: ["--image-only"], writes: "This design has no Verilog, so it writes the ROM words and the listing." },
};

// Nothing for a design that was not verified, or of which the store does not say what can be exported.
function exportPart(point, suffix) {
  const kind = cell("verified", point) && EXPORTS[cell("exports", point)];
  if (!kind) return [];
  const id = data.ids[point];
  // A line breaks between the options, and not at their hyphens.
  const options = [`--point ${id}`, `--out ${id}`, ...kind.options].flatMap((option) => [" ", element("span", {}, option)]);
  const command = element("pre", { id: `export${suffix}` }, "isosim export .", ...options);
  const copy = button(`copy${suffix}`, "Copy", async () => {
    getSelection().selectAllChildren(command);
    const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    copy.textContent = isCopied ? "Copied" : "Press Ctrl-C";
  });
  return [element("div", { className: "command" }, command, copy), note(`Run it in this sweep's folder. ${kind.writes}`)];
}

function introduction(point, view, prefix = "") {
  const place = placeOf(point, view);
  const reason = cell("why", point) ? `: ${cell("why", point)}` : "";
  const origin = isPublished(point)
    ? `${cell("problem", point)} on its own device, as given in ${cell("source", point)}.`
    : `${cell("problem", point)}, id ${data.ids[point]}.${cell("verified", point) ? " Its outputs are verified." : ""}`;
  return [
    element("h2", {}, ...inPhrases(prefix + describe(point))),
    element("p", {}, element("b", { className: `place-${place}` }, `${PLACES[place].sentence}${reason}.`), ` ${origin}`),
  ];
}

function oneDesign(point, view, isKept) {
  const entriesOf = (name, titleOf) => Object.entries(cell(name, point) ?? {}).map(([key, value]) => [titleOf(key), value]);
  const compare = isKept
    ? [button("compare", "Stop comparing", () => change({ beside: null, design: data.ids[point] })), note("Now choose the design to set beside it.")]
    : [button("compare", "Compare with another design", () => change({ beside: data.ids[point] }))];
  return [
    ...introduction(point, view, isKept ? "A: " : ""),
    ...compare,
    ...exportPart(point, ""),
    ...figuresPart([point], view),
    ...cell("notes", point).map(note),
    ...spreadPart([point]),
    ...measuredPart(point),
    ...areaPart([point], view),
    ...energyPart([point]),
    ...phasesPart([point]),
    ...part("Longest paths", ["Unit", "Delay (ns)"], entriesOf("paths_ns", spelled)),
    ...part("System", ["Figure", "Value"], entriesOf("system", heading).filter(([title]) => !figureNames(view).map(heading).includes(title))),
    ...keysPart([point]),
  ];
}

function twoDesigns(points, view) {
  const exports = points.flatMap((point, at) => {
    const command = exportPart(point, `-${"ab"[at]}`);
    return command.length ? [element("h3", {}, `Export ${"AB"[at]}`), ...command] : [];
  });
  return [
    ...points.flatMap((point, at) => introduction(point, view, `${"AB"[at]}: `)),
    button("compare", "Stop comparing", () => change({ beside: null })),
    ...keysPart(points),
    ...figuresPart(points, view),
    ...spreadPart(points),
    ...areaPart(points, view),
    ...energyPart(points),
    ...phasesPart(points),
    ...exports,
  ];
}

function showDetails(view) {
  const points = unique(["beside", "design"].map(pointIn)).filter((point) => point !== null);
  const close = button("close", "Close", () => change({ design: null, beside: null }));
  let content = [note("Choose a marker or a row to see its design, its breakdown and its export command.")];
  if (points.length) content = [close, ...(points.length > 1 ? twoDesigns(points, view) : oneDesign(points[0], view, settings.has("beside")))];
  byId("point").replaceChildren(...content);
  byId("point").classList.toggle("open", points.length > 0);
  byId("point").scrollTop = 0;
}
