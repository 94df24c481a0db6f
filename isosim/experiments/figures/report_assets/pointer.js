// What the pointer and the keys do on the chart.
// The closest point may be a small marker under a large one. A click means what the reader sees on top.
"use strict";

// In pixels.
const LARGE_RADIUS = 6;
const REACH = 10;
const LONGEST_CLICK = 5;
const NARROWEST_ZOOM = 12;

// In the chart's own pixels.
function pointerOf(event) {
  const { left, top } = chart.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

const isInFrame = (pointer) => SIDES.every((side) => onChart.scales[side].holds(pointer[side]));

// The marks at the pointer: the one that it means, and then one for each other design that this one hides.
function marksAt(event) {
  const pointer = pointerOf(event);
  if (!isInFrame(pointer)) return [];
  // From the top down, as the sorting keeps the order of marks at one spot.
  const marks = onChart.traces.filter(({ kind }) => kind !== "ring").reverse().flatMap((trace) =>
    trace.points.map((point, at) => {
      const sides = trace.level ? [trace.level.side] : SIDES;
      return { point, kind: trace.kind, sides, ...Object.fromEntries(sides.map((side) => [side, onChart.scales[side].pixelOf(trace[side][at])])) };
    })).filter((mark) => mark.sides.every((side) => onChart.scales[side].holds(mark[side])));
  const around = (spot, pixels, candidates) => {
    const distance = (mark) => Math.hypot(...mark.sides.map((side) => mark[side] - spot[side]));
    return candidates.filter((mark) => distance(mark) <= pixels).sort((a, b) => distance(a) - distance(b));
  };
  const [markers, lines] = [false, true].map((isLine) => marks.filter(({ kind }) => (kind === "level") === isLine));
  const large = markers.filter(({ kind }) => kind !== "dominated");
  const [meant] = [...around(pointer, LARGE_RADIUS, large), ...around(pointer, REACH, markers), ...around(pointer, REACH, lines)];
  if (!meant) return [];
  const hidden = around(meant, LARGE_RADIUS, meant.kind === "level" ? lines : markers);
  return [...groupBy([meant, ...hidden], ({ point }) => point).values()].map(([first]) => first);
}

// Another click on the same mark goes on to the next design there.
function nextMark(marks) {
  const at = marks.findIndex(({ point }) => point === pointIn("design"));
  return marks[(at + 1) % marks.length];
}

function showTooltip(event, view) {
  const tooltip = byId("tooltip");
  const marks = event.buttons ? [] : marksAt(event);
  tooltip.hidden = !marks.length;
  chart.classList.toggle("pointing", marks.length > 0);
  if (!marks.length) return;
  const [{ point, kind }] = marks;
  const [valueOf, basis] = kind === "measured" ? [measured, `, ${measured("basis", point)}`] : [figure, cell("measured", point) ? ", estimated" : ""];
  const known = unique([view.x, view.y]).filter((name) => valueOf(name, point) !== null);
  const rankings = unique([view.rankingFor(point), ...(kind === "measured" ? [] : [view.estimated])]);
  const lines = [
    ...rankings.map((ranking) => verdictIn(ranking, point)),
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
  const [chosen, valueOf] = [pointIn("design"), ringedFigure(view)];
  const ranges = SIDES.map((side) => {
    const [low, high] = onChart.axes[side].range ?? [0, 1];
    const isDrawn = chosen !== null && isDrawable(chosen, view, valueOf);
    const centre = isDrawn ? scaled(valueOf(view[side], chosen), side, view) : (low + high) / 2;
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
      const isAgain = marks[0].point === clicked;
      clicked = marks[0].point;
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
    const front = sorted(rowsOf("front", viewNow()), placeColumn(viewNow()), false, viewNow());
    const at = front.indexOf(pointIn("design"));
    const target = { ArrowRight: at + 1, ArrowLeft: at < 0 ? front.length - 1 : at - 1, Home: 0, End: front.length - 1 }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (target in front) choose(front[target]);
  });
  new ResizeObserver(() => (chart.clientWidth !== onChart.width || chart.clientHeight !== onChart.height) && paintChart()).observe(chart);
}
