// Bugs and throughput over time. Campaigns are laid end to end, in the order of their ids.
/* global element, svgElement */
/* exported plots */

const PLOT = { width: 640, height: 220, left: 68, right: 20, top: 12, bottom: 44 };
const SHORTEST_INTERVAL = 0.5; // seconds; a rate over less is noise

// From 0 to at least `most`, in steps of 1, 2 or 5 times a power of ten.
function ticksTo(most, leastStep) {
  const rough = Math.max(most / 5, leastStep), power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, i) => i * step);
}

function timeUnit(seconds) {
  if (seconds <= 180) return { name: "seconds", seconds: 1 };
  return seconds <= 3 * 3600 ? { name: "minutes", seconds: 60 } : { name: "hours", seconds: 3600 };
}

// `curves` has the start and the [seconds, value] points of each campaign.
function plot(title, axis, curves, seconds) {
  const most = curves.flatMap((curve) => curve.points).reduce((high, point) => Math.max(high, point[1]), 0);
  const unit = timeUnit(seconds), across = ticksTo(seconds / unit.seconds, 0.01), up = ticksTo(most, 1);
  const right = PLOT.width - PLOT.right, bottom = PLOT.height - PLOT.bottom;
  const toX = (time) => PLOT.left + (right - PLOT.left) * time / unit.seconds / across[across.length - 1];
  const toY = (value) => bottom - (bottom - PLOT.top) * value / up[up.length - 1];
  const label = (text, x, y, anchor, more) => svgElement("text", { x, y, "text-anchor": anchor, ...more }, text);
  const number = (value) => value.toLocaleString("en-US");
  const description = `${title}: up to ${Math.round(most)} ${axis}`;
  return element("figure", {}, element("figcaption", {}, title),
    svgElement("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": description },
      up.map((value) => svgElement("line", { class: "grid", x1: PLOT.left, x2: right, y1: toY(value), y2: toY(value) })),
      up.map((value) => label(number(value), PLOT.left - 8, toY(value) + 4, "end")),
      across.map((time) => label(number(time), toX(time * unit.seconds), bottom + 18, "middle")),
      label(`campaign time (${unit.name})`, (PLOT.left + right) / 2, PLOT.height - 6, "middle"),
      label(axis, -(PLOT.top + bottom) / 2, 14, "middle", { transform: "rotate(-90)" }),
      curves.slice(1).map((curve) =>
        svgElement("line", { class: "border", x1: toX(curve.start), x2: toX(curve.start), y1: PLOT.top, y2: bottom })),
      curves.map((curve) => svgElement("polyline", {
        class: "curve",
        points: curve.points.map(([time, value]) => `${toX(curve.start + time).toFixed(1)},${toY(value).toFixed(1)}`).join(" "),
      }))));
}

// A sample counts rows, and some of those were later folded into others: they never were distinct.
function bugPoints(samples) {
  const distinct = samples.map((sample) => sample.bugs);
  for (let i = distinct.length - 2; i >= 0; i--) distinct[i] = Math.min(distinct[i], distinct[i + 1]);
  return samples.flatMap((sample, i) => [[sample.seconds, i ? distinct[i - 1] : 0], [sample.seconds, distinct[i]]]);
}

function ratePoints(samples) {
  const end = samples[samples.length - 1], points = [];
  let from = samples[0];
  for (const sample of samples) {
    const interval = sample.seconds - from.seconds;
    const fits = sample === end || Math.min(interval, end.seconds - sample.seconds) >= SHORTEST_INTERVAL;
    if (!fits || interval <= 0) continue;
    const rate = (sample.cases - from.cases) / interval;
    points.push([from.seconds, rate], [sample.seconds, rate]);
    from = sample;
  }
  return points;
}

function plots(campaigns) {
  let seconds = 0;
  const runs = campaigns.filter((campaign) => campaign.seconds > 0).map((campaign) => {
    const during = campaign.samples.filter((sample) => sample.seconds < campaign.seconds);
    const run = { start: seconds, samples: [{ seconds: 0, cases: 0, bugs: 0 }, ...during, campaign] };
    seconds += campaign.seconds;
    return run;
  });
  if (!runs.length) return [element("p", { class: "quiet" }, "No campaign has run yet.")];
  const curves = (pointsOf) => runs.map((run) => ({ start: run.start, points: pointsOf(run.samples) }));
  return [
    plot(runs.length > 1 ? "Distinct bugs in each campaign" : "Distinct bugs", "bugs", curves(bugPoints), seconds),
    plot("Throughput", "cases a second", curves(ratePoints), seconds),
  ];
}
