// The designs that the settings leave in view, and where each stands.
"use strict";

// A figure meets a limit if either it or the rounded number on the page does. An unknown one does not.
function meetsLimit(value, name, limit) {
  const meets = (number) => (data.axes[name].maximise ? number >= limit : number <= limit);
  const isClose = Math.abs(value - limit) <= 0.001 * limit; // Rounding moves no figure farther.
  return value !== null && (meets(value) || (isClose && meets(asShown(value))));
}

const PROBLEM_KEYS = ["workload", "prime", "curve"];

// A published design has only the keys that its paper gives, and those that make its problem.
function meetsKey(point, name, text) {
  if (!isPublished(point) || !PROBLEM_KEYS.includes(name)) return hasKey(point, name, text);
  return ownPoints().some((own) => cell("problem", own) === cell("problem", point) && hasKey(own, name, text));
}

// Where feasible points stand among each other, by their `figure` or by what was `measured`.
function rankingOf(points, objectives, valueOf, percent) {
  const designs = distinct(points);
  const isChecked = (point) => valueOf === measured || !cell("unchecked", point);
  const ranked = designs.filter((point) => isChecked(point) && objectives.every((name) => valueOf(name, point) !== null));
  const wholeFront = paretoFront(ranked, objectives, valueOf);
  const standIns = standInsOn(wholeFront, objectives, percent);
  const front = wholeFront.filter((point) => !standIns.has(point));
  // Each of these lists is a part of the one before it, and overrules it.
  const lists = Object.entries({ repeat: points, unknown: designs, off: ranked, near: wholeFront, front });
  const places = new Map(lists.flatMap(([place, own]) => own.map((point) => [point, place])));

  // The design that beats a point, equals it or stands in for it, if there is one.
  function rivalOf(point) {
    if (places.get(point) === "repeat") return designs.find((other) => originalOf(other) === originalOf(point));
    if (!ranked.includes(point)) return undefined;
    const isRival = (other) => other !== point && isNoWorse(...[other, point].map((own) => costsOf(own, objectives, valueOf)));
    return standIns.get(point) ?? front.find(isRival) ?? wholeFront.find(isRival);
  }
  return { designs, front, places, rivalOf };
}

// As in results/measured_front.py, designs that the same tools measured compete only with each other,
// and only if each has every objective.
function measuredRanking(points, objectives) {
  const isComplete = points.every((point) => objectives.every((name) => measured(name, point) !== null));
  const ranking = rankingOf(points.filter((point) => isComplete && !measured("why", point)), objectives, measured, 0);
  for (const point of points) if (measured("why", point)) ranking.places.set(point, "infeasible");
  return { ...ranking, basis: measured("basis", points[0]), tools: toolsOf(points[0]) };
}

function currentView() {
  const [x, y] = SIDES.map(setting);
  const group = data.groups[setting("problem")];
  const objectives = x === group.plane[0] && y === group.plane[1] ? group.objectives : unique([x, y]);
  const [keys, limits] = ["key-", "limit-"].map(settingsOf);
  const [withPublished, withExtrapolated] = ["published", "extrapolated"].map((name) => setting(name) === "yes");
  const passesBy = (valueOf, point) => {
    const estimatedAxes = [x, y].filter((name) => valueOf === figure || !confirms(name, point));
    return limits.every(([name, text]) => meetsLimit(valueOf(name, point), name, Number(text)))
      && (isPublished(point) ? withPublished : withExtrapolated || !isExtrapolated(point, estimatedAxes));
  };
  const passing = groupPoints.get(setting("problem"))
    .filter((point) => passesBy(bestKnown, point) && keys.every(([name, text]) => meetsKey(point, name, text)));
  const ours = passing.filter((point) => !isPublished(point));
  const byTools = [...groupBy(ours.filter(isConfirmed), toolsOf).values()].map((own) => measuredRanking(own, objectives));
  const measuredRankingOf = (point) => byTools.find(({ places }) => places.has(point));
  // The filters leave out the estimate of a design that passes by its measurement alone, unless only that can rank it.
  const estimates = ours.filter((point) => cell("status", point) === "ok" && (!measuredRankingOf(point) || passesBy(figure, point)));
  const estimated = rankingOf(estimates, objectives, figure, Number(setting("tolerance")));
  return {
    x, y, group, objectives, ours, estimated, byTools,
    rankingFor: (point) => measuredRankingOf(point) ?? estimated,
    passing: new Set(passing),
    figures: unique([...objectives, ...group.figures]).filter((name) => name in data.axes),
    published: passing.filter(isPublished),
    measuredDesigns: distinct(ours.filter((point) => cell("measured", point))),
    log: { x: setting("log-x") === "yes", y: setting("log-y") === "yes" },
    zoom: { x: zoomOf("x"), y: zoomOf("y") },
  };
}

// In the order in which the table lists them. `word` is for the table, and `sentence` for the rest.
// `rival` leads up to the design that explains the place.
const PLACES = {
  front: { word: "front", sentence: "On the front", rival: "It ties with" },
  near: { word: "near front", sentence: "Off the front, by the tolerance", rival: "Nearly as good, and on the front, is" },
  off: { word: "off front", sentence: "Off the front", rival: "It is beaten by" },
  unknown: { word: "not ranked", sentence: "On no front, as it lacks a figure that the front needs" },
  repeat: { word: "repeat", sentence: "A repeat", rival: "But for keys without effect, it is" },
  infeasible: { word: "infeasible", sentence: "Infeasible" },
  failed: { word: "failed", sentence: "Failed" },
  published: { word: "published", sentence: "Published" },
  filtered: { word: "filtered out", sentence: "Left out by the filters" },
};

// A key of PLACES. `placeOf` goes by what was measured, where it was.
const placeIn = (ranking, point) => ranking.places.get(point) ?? (cell("status", point) === "ok" ? "filtered" : cell("status", point));
const placeOf = (point, view) => placeIn(view.rankingFor(point), point);
const reasonIn = (ranking, point) => (ranking.basis ? measured("why", point) : cell("why", point));

// The places that each choice of the table's rows stands for.
const ROWS = { front: ["front"], feasible: ["front", "near", "off", "unknown"], rejected: ["infeasible", "failed"] };
const rowsOf = (choice, view) => view.ours.filter((point) => ROWS[choice]?.includes(placeOf(point, view)) ?? true);

// A point's place in words, which say what it rests on if the point was measured.
function verdictIn(ranking, point) {
  const sentence = PLACES[placeIn(ranking, point)].sentence + (reasonIn(ranking, point) ? `: ${reasonIn(ranking, point)}` : "");
  const grounds = ranking.basis ? `Among the ${ranking.basis} designs` : "By the estimates";
  return cell("measured", point) ? `${grounds}, ${sentence[0].toLowerCase()}${sentence.slice(1)}` : sentence;
}

const limitLabel = (name) => `${heading(name)} ${data.axes[name].maximise ? "≥" : "≤"}`;
