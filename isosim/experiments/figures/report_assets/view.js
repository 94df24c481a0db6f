// The designs that the settings leave in view, and where each stands.
"use strict";

// A figure meets a limit if either it or the rounded number on the page does. An unknown one does not.
function meetsLimit(point, name, limit) {
  const value = figure(name, point);
  const meets = (number) => (data.axes[name].maximise ? number >= limit : number <= limit);
  const isClose = Math.abs(value - limit) <= 0.001 * limit; // Rounding moves no figure farther.
  return value !== null && (meets(value) || (isClose && meets(asShown(value))));
}

// A paper gives few of our keys, so only one that it gives can rule its design out.
function meetsKey(point, name, text) {
  return hasKey(point, name, text) || (isPublished(point) && keyOf(name, point) === null);
}

function currentView() {
  const [x, y] = SIDES.map(setting);
  const group = data.groups[setting("problem")];
  const objectives = x === group.plane[0] && y === group.plane[1] ? group.objectives : unique([x, y]);
  const [keys, limits] = ["key-", "limit-"].map(settingsOf);
  const [withPublished, withExtrapolated] = ["published", "extrapolated"].map((name) => setting(name) === "yes");
  const passing = groupPoints.get(setting("problem")).filter((point) =>
    keys.every(([name, text]) => meetsKey(point, name, text))
    && limits.every(([name, text]) => meetsLimit(point, name, Number(text)))
    && (isPublished(point) ? withPublished : withExtrapolated || !isExtrapolated(point, [x, y])));
  const ours = passing.filter((point) => !isPublished(point));
  const feasible = distinct(ours).filter((point) => cell("status", point) === "ok");
  const wholeFront = paretoFront(feasible, objectives);
  const front = withinTolerance(wholeFront, objectives, Number(setting("tolerance")));
  const places = new Map([
    ...feasible.map((point) => [point, "off"]),
    ...wholeFront.map((point) => [point, "near"]),
    ...front.map((point) => [point, "front"]),
  ]);
  return {
    x, y, group, objectives, ours, feasible, front, places,
    passing: new Set(passing),
    figures: unique([...objectives, ...group.figures]).filter((name) => name in data.axes),
    published: passing.filter(isPublished),
    confirmed: ours.filter((point) => cell("measured", point)),
    rejected: ours.filter((point) => cell("status", point) !== "ok"),
    log: { x: setting("log-x") === "yes", y: setting("log-y") === "yes" },
  };
}

// In the order in which the table lists them. `word` is for the table, and `sentence` for the rest.
const PLACES = {
  front: { word: "front", sentence: "On the front" },
  near: { word: "near front", sentence: "Off the front: a design on it is within the tolerance" },
  off: { word: "off front", sentence: "Off the front" },
  unknown: { word: "not ranked", sentence: "On no front, as it lacks a figure that the front needs" },
  repeat: { word: "repeat", sentence: "The same as another design, but for keys without effect" },
  infeasible: { word: "infeasible", sentence: "Infeasible" },
  failed: { word: "failed", sentence: "Failed" },
  published: { word: "published", sentence: "Published" },
  filtered: { word: "filtered out", sentence: "Left out by the filters" },
};

// A key of PLACES.
function placeOf(point, view) {
  if (cell("status", point) !== "ok") return cell("status", point);
  if (!view.places.has(point)) {
    const isRepeat = originalOf(point) !== point && view.passing.has(point);
    return isRepeat ? "repeat" : "filtered";
  }
  const lacksFigure = cell("unchecked", point) || view.objectives.some((name) => figure(name, point) === null);
  return lacksFigure ? "unknown" : view.places.get(point);
}

const limitLabel = (name) => `${heading(name)} ${data.axes[name].maximise ? "≥" : "≤"}`;
