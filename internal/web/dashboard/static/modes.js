import { histogram, lineChart } from "./chart.js";
import { badge, html, muted } from "./dom.js";
import { duration, number } from "./format.js";

/**
 * @typedef {import("./api.js").Queue} Queue
 * @typedef {import("./api.js").Status} Status
 */

/**
 * A card for each mode.
 * @param {Status} status
 * @param {Status[]} readings Those so far, oldest first.
 */
export function modes(status, readings) {
  if (status.queues.length === 0) {
    return [html("section", { class: "card" }, html("h2", {}, "Modes"), muted("The config has no modes, so there are no queues."))];
  }
  return status.queues.map((queue) =>
    html("section", { class: "card mode", "data-key": queue.mode }, heading(queue), charts(queue, status.now, readings)));
}

/** @param {Queue} queue */
function heading({ mode, leader, paused, matchesPerMinute }) {
  const verb = paused ? "Resume" : "Pause";
  return html("div", { class: "heading" },
    html("h2", {}, mode),
    paused ? badge("paused", "warn") : leader ? badge("matching", "good") : badge("no leader", "bad"),
    html("span", { class: "muted" }, `${number(matchesPerMinute, 1)} matches/min`),
    html("button", { type: "button", "data-action": verb.toLowerCase(), "data-key": mode, "aria-label": `${verb} ${mode}` }, verb));
}

/**
 * @param {Queue} queue
 * @param {number} now
 * @param {Status[]} readings
 */
function charts(queue, now, readings) {
  /**
   * @param {string} name
   * @param {(q: Queue) => number | undefined} read
   * @param {(value: number) => string} write
   */
  const series = (name, read, write) => {
    const latest = read(queue);
    const points = readings.map((reading) => {
      const then = reading.queues.find((q) => q.mode === queue.mode);
      return { at: reading.now, value: then && read(then) };
    });
    return { name, latest: latest === undefined ? "–" : write(latest), points };
  };
  const seconds = (/** @type {number} */ value) => duration(value * 1000);
  const ofSample = queue.sampled ? ", from a sample" : "";
  return html("div", { class: "charts" },
    lineChart({ title: "Queue", unit: "tickets", now, series: [series("waiting", (q) => q.size, number)] }),
    lineChart({ title: "Wait", unit: `seconds${ofSample}`, now, series: [
      series("mean", (q) => q.meanWaitMs / 1000, seconds),
      series("longest", (q) => q.longestWaitMs / 1000, seconds),
      series("matched", (q) => (q.matchesPerMinute > 0 ? q.matchedWaitMs / 1000 : undefined), seconds),
    ] }),
    lineChart({ title: "Quality", unit: "1 is even teams", now, top: 1, series: [
      series("recent matches", (q) => (q.matchesPerMinute > 0 ? q.quality : undefined), (value) => value.toFixed(2)),
    ] }),
    histogram(queue.ratings, `tickets${ofSample}`));
}
