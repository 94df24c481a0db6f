// What the pointer and the keys do on the chart.
// Plotly's own choice of the closest point favours a small marker that lies under a large one.
// So the page makes that choice itself, and takes what the reader sees on top.
"use strict";

// In pixels.
const LARGE_RADIUS = 6;
const REACH = 10;
const SAME_SPOT = 1.5;
const LONGEST_CLICK = 5;

// One axis on the screen.
function screenScale(side, view) {
  const frame = chart.querySelector(".nsewdrag").getBoundingClientRect();
  const [start, end] = side === "x" ? [frame.left, frame.right] : [frame.bottom, frame.top];
  const [low, high] = chart.layout[`${side}axis`].range;
  return {
    holds: (pixel) => (pixel - start) * (pixel - end) <= 0,
    pixelOf: (value) => start + ((scaled(value, side, view) - low) / (high - low)) * (end - start),
  };
}

// The marks at the pointer: the one that it means, and then any that this one hides.
function marksAt(event, view) {
  if (!chart.querySelector(".nsewdrag")) return [];
  const pointer = { x: event.clientX, y: event.clientY };
  const scales = { x: screenScale("x", view), y: screenScale("y", view) };
  if (!SIDES.every((side) => scales[side].holds(pointer[side]))) return [];
  const marks = chart.data.filter(({ meta }) => meta.kind !== "ring").flatMap(({ meta, ...trace }) =>
    meta.points.map((point, at) => {
      const offsets = (meta.kind === "level" ? [meta.side] : SIDES).map((side) => scales[side].pixelOf(trace[side][at]) - pointer[side]);
      return { point, kind: meta.kind, distance: Math.hypot(...offsets) };
    }));
  const near = marks.filter(({ distance }) => distance <= REACH).sort((a, b) => a.distance - b.distance);
  const markers = near.filter(({ kind }) => kind !== "level");
  const onTop = markers.filter(({ kind, distance }) => kind !== "dominated" && distance <= LARGE_RADIUS);
  const meant = [onTop, markers, near].find((candidates) => candidates.length) ?? [];
  return meant.filter(({ distance }) => distance <= meant[0].distance + SAME_SPOT);
}

// Another click on the same spot goes on to the next design there.
function nextMark(marks) {
  const at = marks.findLastIndex(({ point }) => point === pointIn("design"));
  return marks[(at + 1) % marks.length];
}

function showTooltip(event, view) {
  const tooltip = byId("tooltip");
  const marks = event.buttons ? [] : marksAt(event, view);
  tooltip.hidden = !marks.length;
  chart.classList.toggle("pointing", marks.length > 0);
  if (!marks.length) return;
  const [{ point, kind }] = marks;
  const [valueOf, basis] = kind === "measured" ? [measured, `, ${measured("basis", point)}`] : [figure, ""];
  const known = unique([view.x, view.y]).filter((name) => valueOf(name, point) !== null);
  const lines = [
    PLACES[placeOf(point, view)].sentence,
    ...known.map((name) => `${heading(name)}${basis}: ${readable(valueOf(name, point))}`),
    ...known.filter((name) => kind !== "measured" && sampleRange(name, point)).map((name) =>
      `${heading(name)}, ${data.sampleRange}: ${sampleRange(name, point).map(readable).join(" to ")}`),
    ...(marks.length > 1 ? [`${marks.length - 1} more here: click again, or zoom in`] : []),
  ];
  tooltip.replaceChildren(element("b", {}, describe(point)), ...lines.map((line) => element("div", {}, line)));
  tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20)}px`;
  // Above the pointer, as the front goes on below it.
  tooltip.style.top = `${Math.max(event.clientY - tooltip.offsetHeight - 14, 4)}px`;
}

const zoomText = (ends, side, view) => ends.map((end) => Number(unscaled(end, side, view).toPrecision(7))).join("~");

// Narrows both axes by a factor, around the chosen design if it is drawn, and else around the middle.
function zoom(factor, view) {
  const chosen = pointIn("design");
  const ranges = SIDES.map((side) => {
    const [low, high] = chart.layout[`${side}axis`].range;
    const isDrawn = chosen !== null && isDrawable(chosen, view);
    const centre = isDrawn ? scaled(figure(view[side], chosen), side, view) : (low + high) / 2;
    const half = (high - low) / 2 / factor;
    return [`zoom-${side}`, zoomText([centre - half, centre + half], side, view)];
  });
  change(Object.fromEntries(ranges));
}

const showWhole = () => change({ "zoom-x": null, "zoom-y": null });

// `viewNow` gives the view that is on the page.
function listenOnChart(viewNow) {
  let pressed = null;
  let clicked = null;
  let wasBesideMarks = false;
  chart.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 ? event : null;
  });
  // While a button is down, Plotly covers the page, so the release does not reach the chart.
  addEventListener("pointerup", (event) => {
    const isWithin = (pixels, earlier) => earlier && Math.hypot(event.clientX - earlier.clientX, event.clientY - earlier.clientY) <= pixels;
    const marks = isWithin(LONGEST_CLICK, pressed) ? marksAt(pressed, viewNow()) : [];
    wasBesideMarks = isWithin(LONGEST_CLICK, pressed) && !marks.length;
    if (marks.length) {
      const isAgain = isWithin(0.01, clicked);
      clicked = event;
      choose((isAgain ? nextMark(marks) : marks[0]).point);
    }
    pressed = null;
  });
  // Only a mouse event counts the clicks. Two on a marker mean the design under it.
  addEventListener("mouseup", (event) => event.detail === 2 && wasBesideMarks && showWhole());
  chart.addEventListener("pointermove", (event) => showTooltip(event, viewNow()));
  chart.addEventListener("pointerleave", () => {
    byId("tooltip").hidden = true;
  });
  chart.addEventListener("keydown", (event) => {
    const { front } = viewNow();
    const at = front.indexOf(pointIn("design"));
    const target = { ArrowRight: at + 1, ArrowLeft: at < 0 ? front.length - 1 : at - 1, Home: 0, End: front.length - 1 }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (target in front) choose(front[target]);
  });
  chart.on("plotly_relayout", (update) => {
    if (!Object.keys(update).some((name) => /^[xy]axis\./.test(name))) return;
    change(Object.fromEntries(SIDES.map((side) => [`zoom-${side}`, zoomText(chart.layout[`${side}axis`].range, side, viewNow())])));
  });
}
