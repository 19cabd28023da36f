// One game, move by move. Each move links to the position in which it was chosen.
import { link } from "./address.js";
import { historyText, turnMarks } from "./answers.js";
import { count, figure, html, nameOf } from "./dom.js";

export function treeLink(variant, bot, turns, attributes, ...children) {
  return link(
    { variant, section: "tree", bot: bot.name, position: historyText(turns) },
    attributes,
    ...children,
  );
}

// `parting` is the index of a move to point out.
export function gameCard({ variant, rules }, bot, game, { shortest, parting }) {
  const { turns, moves, failure } = game;
  const rows = turns.map((turn, move) => {
    const title = `Move ${move + 1} in its tree`;
    return html(
      "tr",
      move === parting ? { class: "parting" } : {},
      html("td", {}, treeLink(variant, bot, turns.slice(0, move), { title }, move + 1)),
      ...turnMarks(rules.marks, turn).map((marks) => html("td", {}, marks)),
      html("td", {}, !failure && move === turns.length - 1 ? "solved" : figure(turn.left)),
    );
  });
  const facts = [
    failure ? `Not solved: ${failure}` : count(moves, "move"),
    moves > turns.length && `${moves - turns.length} illegal, not shown`,
    shortest && "fewest",
    bot.trials > 1 && `first of ${bot.trials} trials`,
  ];
  return html(
    "article",
    { class: shortest ? "game shortest" : "game" },
    html("h3", {}, ...nameOf(bot)),
    html("p", { class: failure ? "note fault" : "note" }, facts.filter(Boolean).join(" · ")),
    html("table", {}, ...rows),
  );
}
