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
  const title = points.some((point) => cell("measured", point)) ? "Simulated and estimated" : "Figures";
  if (points.length === 1) {
    const [point] = points;
    const rows = known(point).map((name) => [heading(name), figure(name, point), errorOf(name, point)]);
    return part(title, ["Figure", "Value", isPublished(point) ? "" : "Error"], rows);
  }
  const doubts = points.flatMap((point, at) => {
    const errors = view.objectives.filter((name) => errorOf(name, point)).map((name) => `${heading(name)} ${errorOf(name, point)}`);
    return errors.length ? [`Estimates of ${"AB"[at]}: ${errors.join(", ")}.`] : [];
  });
  const figuresOf = (point) => known(point).map((name) => [heading(name), figure(name, point)]);
  return numbersPart(title, ["Figure"], points, figuresOf, ...doubts);
}

function spreadPart(points) {
  const spreadOf = (point) => (isSampled(point) ? data.spreadColumns.map((name) => [heading(name), cell(name, point)]) : []);
  return numbersPart("Spread over the inputs", ["Figure", "Value"], points, spreadOf);
}

// Two designs share a table only if the same tools measured them, as other figures do not compare.
function measuredParts(points, view) {
  const figuresOf = (point) => [
    ...unique([...view.figures, ...Object.keys(data.axes)]).filter((name) => isMeasured(name, point)).map((name) => [heading(name), measured(name, point)]),
    ["Clock with each seed (MHz)", measured("clocks_mhz", point).join(", ")],
    ["Critical path", measured("critical_path", point)?.modules?.join(" → ")],
  ].filter(([, value]) => value || value === 0);
  return [...groupBy(points.filter((point) => cell("measured", point)), toolsOf).values()].flatMap((own) => {
    const whose = own.length < points.length ? `${"AB"[points.indexOf(own[0])]} alone: ` : "";
    return numbersPart(`${whose}Measured by ${measured("tool", own[0])}`, [`Figure, ${measured("basis", own[0])}`, "Value"], own, figuresOf);
  });
}

// What was measured comes first, unless it is not what the model estimates.
function figureParts(points, view) {
  const parts = [measuredParts(points, view), figuresPart(points, view)];
  return (points.some(isConfirmed) ? parts : parts.reverse()).flat();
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
  const sums = unique(points.map((point) => cell("counted_phases", point)?.map(spelled).join(" + ")).filter(Boolean));
  const notes = sums.map((sum) => `The design's cycles and time count ${sum}.`);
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
  // A key that a paper does not give is no difference.
  const differs = ([, a, b]) => a !== b && ![a, b].some((value, at) => value === "-" && isPublished(points[at]));
  return part("Where they differ", ["Key", "A", "B"], rows.filter(differs));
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

function designLink(point) {
  const address = new URLSearchParams(settings);
  address.set("design", data.ids[point]);
  // The rest of the address may be old by the time of the click, so it serves only for another tab.
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(point);
  };
  return element("a", { href: `#${address}`, onclick }, `${describe(point)} (${data.ids[point]})`);
}

function introduction(point, view, prefix = "") {
  const origin = isPublished(point)
    ? `${cell("problem", point)} on ${keyOf("device", point) ?? "its own device"}, as given in ${cell("source", point)}.`
    : `${cell("problem", point)}, id ${data.ids[point]}.${cell("verified", point) ? " Its outputs are verified." : ""}`;
  const verdicts = unique([view.rankingFor(point), view.estimated]).map((ranking, at) => {
    const [place, rival, verdict] = [placeIn(ranking, point), ranking.rivalOf(point), `${verdictIn(ranking, point)}.`];
    const link = rival === undefined ? [] : [` ${PLACES[place].rival} `, designLink(rival), "."];
    return element("p", {}, at ? verdict : element("b", { className: `place-${place}` }, verdict), ...link);
  });
  return [element("h2", {}, ...inPhrases(prefix + describe(point))), element("p", {}, origin), ...verdicts];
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
    ...figureParts([point], view),
    ...cell("notes", point).map(note),
    ...spreadPart([point]),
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
    ...figureParts(points, view),
    ...spreadPart(points),
    ...areaPart(points, view),
    ...energyPart(points),
    ...phasesPart(points),
    ...exports,
  ];
}

const closeDetails = () => change({ design: null, beside: null });

function showDetails(view) {
  const points = unique(["beside", "design"].map(pointIn)).filter((point) => point !== null);
  const close = button("close", "Close", closeDetails);
  let content = [note("Choose a marker or a row to see its design, its breakdown and its export command.")];
  if (points.length) content = [close, ...(points.length > 1 ? twoDesigns(points, view) : oneDesign(points[0], view, settings.has("beside")))];
  byId("point").replaceChildren(...content);
  byId("point").classList.toggle("open", points.length > 0);
  byId("point").scrollTop = 0;
}
