// What the reader has chosen. It lives in the address alone, and the controls only show it.
// So the two cannot disagree, and a link gives the same view to somebody else.
"use strict";

let settings = new URLSearchParams();

const SIDES = ["x", "y"];
const groupPoints = groupBy(allPoints, (point) => cell("group", point));

// The value of a setting that the address leaves out.
function defaultOf(name) {
  if (name === "problem") return Object.keys(data.groups)[0];
  if (SIDES.includes(name)) return data.groups[setting("problem")].plane[SIDES.indexOf(name)];
  if (name.startsWith("log-")) return data.log.includes(name.slice(4)) ? "yes" : "no";
  return ["published", "extrapolated"].includes(name) ? "yes" : "";
}

const setting = (name) => settings.get(name) ?? defaultOf(name);
const ownPoints = () => groupPoints.get(setting("problem")).filter((point) => !isPublished(point));

// The settings whose names start with `prefix`, as pairs of the rest of the name and the value.
function settingsOf(prefix) {
  const own = [...settings].filter(([name]) => name.startsWith(prefix));
  return own.map(([name, value]) => [name.slice(prefix.length), value]);
}

// The point that `design` or `beside` names, or null.
function pointIn(name) {
  const point = settings.has(name) ? data.ids.indexOf(setting(name)) : -1;
  return point >= 0 && cell("group", point) === setting("problem") ? point : null;
}

// The two ends of a zoomed axis, or null.
function zoomOf(side) {
  const [low, high] = setting(`zoom-${side}`).split("~").map(Number);
  // No sweep has figures beyond these, and the axes' arithmetic would fail on them.
  const fits = Math.abs(low) < 1e30 && Math.abs(high) < 1e30 && high - low > 1e-30 + 1e-9 * Math.abs(high);
  return fits && (low > 0 || setting(`log-${side}`) !== "yes") ? [low, high] : null;
}

const hasKey = (point, name, text) => keyOf(name, point) !== null && String(keyOf(name, point)) === text;

// Drops what this sweep or this problem does not have, as an address may be old or mistyped.
function dropImpossibleSettings() {
  const keepIf = (name, isPossible) => isPossible || settings.delete(name);
  keepIf("problem", Object.hasOwn(data.groups, setting("problem")));
  for (const side of SIDES) {
    keepIf(side, Object.hasOwn(data.axes, setting(side)));
    keepIf(`zoom-${side}`, zoomOf(side));
  }
  for (const name of ["design", "beside"]) keepIf(name, pointIn(name) !== null);
  keepIf("rows", ["front", "feasible", "rejected"].includes(setting("rows")));
  keepIf("tolerance", setting("tolerance") >= 0 && setting("tolerance") <= 100);
  for (const [name, text] of settingsOf("limit-")) {
    keepIf(`limit-${name}`, limitedFigures().includes(name) && text !== "" && text >= 0 && text < Infinity);
  }
  let matching = ownPoints();
  for (const [name, text] of settingsOf("key-")) {
    const fewer = data.varied.includes(name) ? matching.filter((point) => hasKey(point, name, text)) : [];
    keepIf(`key-${name}`, fewer.length);
    if (fewer.length) matching = fewer;
  }
}

// The figures of this problem that the page offers a limit on.
function limitedFigures() {
  const { objectives, figures } = data.groups[setting("problem")];
  const names = unique([...objectives, ...figures, "luts", "brams"]).filter((name) => name !== "cycles");
  const points = ownPoints();
  return names.filter((name) => points.some((point) => bestKnown(name, point) !== null));
}

// Returns the settings that it had to drop, in words.
function readAddress() {
  settings = new URLSearchParams(location.hash.slice(1));
  const given = [...settings];
  dropImpossibleSettings();
  return given.filter(([name, text]) => text && !settings.has(name)).map(([name, text]) => `${name}=${text}`);
}

// Null, or a setting's default, takes it out of the address.
function changeSettings(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === defaultOf(name)) settings.delete(name);
    else settings.set(name, value);
  }
  dropImpossibleSettings();
}

function writeAddress() {
  if (location.hash.slice(1) !== String(settings)) history.replaceState(null, "", `#${settings}`);
}
