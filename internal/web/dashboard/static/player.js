import { badge, html, muted, names, table } from "./dom.js";
import { clock, count, date, duration, number, rating } from "./format.js";

/**
 * @typedef {import("./api.js").Ticket} Ticket
 * @typedef {import("./api.js").Queue} Queue
 */

/**
 * @param {{player: import("./api.js").PlayerStatus, ticket?: Ticket}} found
 * @param {import("./api.js").Status} status
 */
export function player({ player: p, ticket }, { now, queues }) {
  const ratings = Object.entries(p.ratings).map(([mode, r]) => html("div", {}, `${mode}: ${rating(r.rating)} after ${count(r.games, "game")}`));
  const attributes = Object.entries(p.attributes ?? {}).map(([name, value]) => html("div", {}, `${name}: ${JSON.stringify(value)}`));
  return [
    html("div", { class: "heading" },
      html("h3", {}, p.data?.name || p.id),
      badge(p.connection, p.connection === "connected" ? "good" : p.connection === "offline" ? "plain" : "warn"),
      html("span", { class: "muted" }, `as of ${clock(now)}`)),
    facts({
      Id: p.id,
      Version: p.version,
      Room: p.roomId,
      Match: p.matchId,
      Queue: ticket ? `${ticket.mode}, for ${duration(now - ticket.since)}` : p.queuedFor ?? "not queued",
      Party: ticket && ticket.players.length > 1 && names(ticket.players),
      Locked: p.lockedUntil !== undefined && p.lockedUntil > now && `until ${date(p.lockedUntil)}`,
      Banned: p.ban && [p.ban.until ? `until ${date(p.ban.until)}` : "for good", p.ban.reason].filter(Boolean).join(": "),
      Ratings: ratings.length > 0 && html("div", {}, ...ratings),
      Attributes: attributes.length > 0 && html("div", {}, ...attributes),
    }),
    ...(ticket ? explanation(ticket, queues.find((queue) => queue.mode === ticket.mode)) : []),
  ];
}

/** @param {Record<string, import("./dom.js").Child>} values */
const facts = (values) =>
  html("dl", { class: "facts" },
    ...Object.entries(values).flatMap(([name, value]) => (value ? [html("dt", {}, name), html("dd", {}, value)] : [])));

/**
 * @param {Ticket} ticket
 * @param {Queue | undefined} queue
 */
function explanation(ticket, queue) {
  const rows = ticket.rules.map(({ name, removes }, i) => [
    i === 0 ? `rating window of ±${rating(ticket.window)}` : name,
    `${number(removes)} of ${count(ticket.others, "ticket")}`,
    html("meter", { max: ticket.others, value: removes, "aria-hidden": "true" }),
  ]);
  return [
    html("h3", {}, "Why the ticket waits"),
    html("p", { id: "verdict", class: "note plain" }, verdict(ticket, queue)),
    ticket.others > 0 && table("Rules", ["Rule", "Rules out", "Share"], rows),
    ticket.sampled && muted("The queue is long, so only a sample of it was compared."),
  ];
}

/**
 * The first thing that stands between a ticket and a match.
 * @param {Ticket} ticket
 * @param {Queue | undefined} queue
 */
function verdict({ searchable, matchable, others, candidatePlayers, playersNeeded }, queue) {
  if (queue?.paused) return "The mode is paused.";
  if (!queue?.leader) return "No matcher leads the mode.";
  if (!searchable) return "It is held back: one of its players is not connected, or its last game failed to start.";
  if (matchable) return "Nothing is in its way: a match can be made now.";
  const needs = `It needs ${count(playersNeeded, "more player")}`;
  if (others === 0) return `${needs}, and nobody else with its game version is waiting.`;
  if (candidatePlayers < playersNeeded) return `${needs}, and the rules leave ${candidatePlayers || "none"} of those who wait.`;
  return `${needs}. The rules leave ${number(candidatePlayers)}, but they do not fit into teams with each other.`;
}
