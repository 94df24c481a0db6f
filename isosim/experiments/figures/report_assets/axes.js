// An axis is its `title`, whether it `isLog`, and its `range`. That is null if nothing is drawn, and
// on a logarithmic axis it is in decades.
"use strict";

const MOST_TICKS = 40;
// Browsers draw nothing at coordinates far beyond this, as a deep zoom would give.
const FARTHEST_PIXEL = 1e6;
const TICK_TEXT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 12, signDisplay: "negative" });

// Between values and pixels, for an axis whose low end is at the pixel `start`.
function scaleOf({ range, isLog }, start, end) {
  const [low, high] = range ?? [0, 1];
  const within = (pixel) => Math.min(Math.max(pixel, -FARTHEST_PIXEL), FARTHEST_PIXEL);
  return {
    start,
    end,
    holds: (pixel) => (pixel - start) * (pixel - end) <= 0,
    pixelOf: (value) => within(start + (((isLog ? Math.log10(Math.max(value, 0)) : value) - low) / (high - low)) * (end - start)),
    // In the unit of the range.
    placeOf: (pixel) => low + ((pixel - start) / (end - start)) * (high - low),
  };
}

function multiplesWithin(low, high, step) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.min(Math.floor(high / step) - first + 1, MOST_TICKS) }, (_, at) => (first + at) * step);
}

// The least of 1, 2 and 5 times a power of ten that cuts a span into at most `parts`.
function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= span / parts);
}

// Round values along an axis, about `most` of them or fewer.
function ticksOf({ range, isLog }, most) {
  if (!range) return [];
  const [low, high] = range;
  const evenly = (from, to, parts) => multiplesWithin(from, to, roundStep(to - from, parts));
  if (!isLog) return evenly(low, high, most);
  if (high - low < 1) {
    // Even steps crowd at the high end, so finer ones are taken only where they have room.
    const kept = [];
    for (const value of [1 / 2, 1, 3].flatMap((fineness) => evenly(10 ** low, 10 ** high, fineness * most))) {
      if (kept.every((other) => Math.abs(Math.log10(value / other)) >= (high - low) / most)) kept.push(value);
    }
    return kept;
  }
  const powers = (from, step) => multiplesWithin(from, high, step).map((decade) => 10 ** decade);
  if (3 * (high - low) > most + 2) return powers(low, Math.max(1, roundStep(high - low, most)));
  const rounded = powers(low - 1, 1).flatMap((power) => [power, 2 * power, 5 * power]);
  return rounded.filter((value) => value >= 10 ** low && value <= 10 ** high);
}
