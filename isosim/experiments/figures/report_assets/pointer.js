// What the pointer and the keys do on the chart.
// The closest point may be a small marker under a large one. A click means what the reader sees on top.
"use strict";

// In pixels.
const LARGE_RADIUS = 6;
const REACH = 10;
const SAME_SPOT = 1.5;
const LONGEST_CLICK = 5;
const NARROWEST_ZOOM = 12;

// In the chart's own pixels.
function pointerOf(event) {
  const { left, top } = chart.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

const isInFrame = (pointer) => SIDES.every((side) => onChart.scales[side].holds(pointer[side]));

// The marks at the pointer: the one that it means, and then any that this one hides.
function marksAt(event) {
  const pointer = pointerOf(event);
  if (!isInFrame(pointer)) return [];
  const marks = onChart.traces.filter(({ kind }) => kind !== "ring").flatMap((trace) =>
    trace.points.map((point, at) => {
      const offsets = (trace.level ? [trace.level.side] : SIDES).map((side) => onChart.scales[side].pixelOf(trace[side][at]) - pointer[side]);
      return { point, kind: trace.kind, distance: Math.hypot(...offsets) };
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
  const marks = event.buttons ? [] : marksAt(event);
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
    const [low, high] = onChart.axes[side].range ?? [0, 1];
    const isDrawn = chosen !== null && isDrawable(chosen, view);
    const centre = isDrawn ? scaled(figure(view[side], chosen), side, view) : (low + high) / 2;
    const half = (high - low) / 2 / factor;
    return [`zoom-${side}`, zoomText([centre - half, centre + half], side, view)];
  });
  change(Object.fromEntries(ranges));
}

const showWhole = () => change({ "zoom-x": null, "zoom-y": null });

// For each axis, the pixels that a drag spans, from the axis's low end. One that it hardly moves along stays whole.
function draggedSpans(pressed, event) {
  return SIDES.map((side) => {
    const { start, end } = onChart.scales[side];
    const [first, last] = extent([start, end]);
    const [from, to] = extent([pressed, event].map((own) => Math.min(Math.max(pointerOf(own)[side], first), last)));
    if (to - from < NARROWEST_ZOOM) return [start, end];
    return start < end ? [from, to] : [to, from];
  });
}

function showDrag(pressed, event) {
  const [[left, right], [bottom, top]] = draggedSpans(pressed, event);
  byId("drag")?.remove();
  chart.firstChild.append(svg("rect", { id: "drag", x: left, y: top, width: right - left, height: bottom - top }));
}

function zoomToDrag(pressed, event, view) {
  const spans = draggedSpans(pressed, event);
  const zoomOn = (side, at) => [`zoom-${side}`, zoomText(spans[at].map(onChart.scales[side].placeOf), side, view)];
  change(Object.fromEntries(SIDES.map(zoomOn)));
}

const areWithin = (pixels, a, b) => a !== null && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= pixels;

// `viewNow` gives the view that is on the page.
function listenOnChart(viewNow) {
  let pressed = null;
  let clicked = null;
  let wasBesideMarks = false;
  chart.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 && isInFrame(pointerOf(event)) ? event : null;
  });
  const endPress = () => {
    pressed = null;
    byId("drag")?.remove();
  };
  // A drag may leave the chart, so the window listens for the rest of it.
  addEventListener("pointermove", (event) => pressed && !areWithin(NARROWEST_ZOOM, pressed, event) && showDrag(pressed, event));
  addEventListener("pointercancel", endPress);
  addEventListener("pointerup", (event) => {
    const isClick = areWithin(LONGEST_CLICK, pressed, event);
    const marks = isClick ? marksAt(pressed) : [];
    wasBesideMarks = isClick && !marks.length;
    if (marks.length) {
      const isAgain = areWithin(0.01, clicked, event);
      clicked = event;
      choose((isAgain ? nextMark(marks) : marks[0]).point);
    } else if (pressed && !areWithin(NARROWEST_ZOOM, pressed, event)) {
      zoomToDrag(pressed, event, viewNow());
    }
    endPress();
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
  new ResizeObserver(() => (chart.clientWidth !== onChart.width || chart.clientHeight !== onChart.height) && paintChart()).observe(chart);
}
