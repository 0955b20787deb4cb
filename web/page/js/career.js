// What somebody has done in one kind of game: results, the bot's levels, and their rating's course.

/** @import { Career } from "./types.js" */
import { h, quiet, svg } from "./dom.js";
import { count } from "./words.js";

const LEVELS = [1, 2, 3, 4, 5];

/** @param {Career["history"]} history */
function ratingGraph(history) {
  const ratings = history.map(({ rating }) => rating);
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const margin = Math.max(5, (highest - lowest) / 8);
  const caption = `Rating over ${count(ratings.length, "rated game")}, between ${lowest} and ${highest}.`;
  const graph = svg(
    "svg",
    {
      class: "course",
      viewBox: `0 ${-highest - margin} ${ratings.length - 1} ${highest - lowest + 2 * margin}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    svg("polyline", { points: ratings.map((rating, game) => `${game},${-rating}`).join(" ") }),
  );
  return h("figure", {}, graph, h("figcaption", { class: "quiet" }, caption));
}

/** @param {Career} career */
export function careerParts({ wins, draws, losses, beaten, history }) {
  const games = wins + draws + losses;
  if (games === 0) return [quiet("No finished games.")];
  const level = (/** @type {number} */ number) => {
    const isBeaten = beaten.includes(number);
    const state = h("span", { class: "unseen" }, isBeaten ? " beaten" : " not yet");
    return h("li", { class: isBeaten && "done" }, number, state);
  };
  return [
    h("p", {}, `${count(games, "game")}: won ${wins}, drawn ${draws}, lost ${losses}.`),
    h(
      "div",
      { class: "row" },
      quiet("Levels of the bot beaten"),
      h("ol", { class: "levels" }, ...LEVELS.map(level)),
    ),
    history.length > 1 && ratingGraph(history),
  ];
}
