// Where a team came in a game.

/**
 * Returns a team's place, from 1, and whether every team shares it.
 * @param {number[]} ranks Each team's. The lowest wins.
 * @param {number} team
 */
export function placeOf(ranks, team) {
  return {
    place: 1 + ranks.filter((rank) => rank < ranks[team]).length,
    draw: ranks.length > 1 && ranks.every((rank) => rank === ranks[team]),
  };
}
