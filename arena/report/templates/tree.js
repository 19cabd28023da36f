// A bot's decision tree, a position at a time.
import { go, link } from "./address.js";
import { historyMarks, historyText, turnMarks } from "./answers.js";
import { count, figure, html, note, offerBots, tableOf, whenChanged } from "./dom.js";
import { treeLink } from "./game_card.js";
import { readTurns } from "./spelling.js";
import { START } from "./turn_tree.js";

const MOST_LISTED = 24;

const isWin = (game, move) => !game.failure && game.turns.length === move + 1;

// Follows the address's turns as far as the games do. Returns those turns, and the games left.
function descend(allGames, turns) {
  let [history, games] = [[], allGames];
  for (const wanted of turns) {
    const move = history.length;
    const further = games.filter(
      (game) =>
        game.turns[move] && !isWin(game, move) && historyText([game.turns[move]]) === wanted.text,
    );
    if (!further.length) return { history, games, strayed: wanted };
    [history, games] = [further[0].turns.slice(0, move + 1), further];
  }
  return { history, games };
}

// The moves still to come after `move` moves. With a game unsolved there is no mean.
function prospects(games, move) {
  const unsolved = games.filter((game) => game.failure).length;
  if (unsolved)
    return { mean: html("span", { class: "fault" }, `${figure(unsolved)} unsolved`), worst: "" };
  const moves = games.map((game) => game.turns.length - move);
  const mean = moves.reduce((sum, each) => sum + each) / moves.length;
  return { mean: mean.toFixed(3), worst: moves.reduce((most, each) => Math.max(most, each)) };
}

function strayedSentence({ typed, text }) {
  if (text) return `Its games here don't go on to ${text}.`;
  return `The address has "${typed}", which is not GUESS=ANSWER under these rules.`;
}

function lossMark(lost) {
  if (lost === null) return html("span", { class: "muted", title: "not known" }, "?");
  return html("span", { class: lost ? "lost" : "muted" }, figure(lost));
}

function lossSentence({ excess, own, best }) {
  if (excess === null) return "Its loss against perfect play is not known here.";
  if (!excess) return "From here on its play is perfect.";
  const lost = `From here on it loses ${count(excess, "move")} against perfect play, summed over the candidates.`;
  if (own === null) return `${lost} How much of that is due to this guess is not known.`;
  return own
    ? `${lost} This guess loses ${figure(own)} of that: ${best} is best.`
    : `${lost} This guess is a best one.`;
}

function branchesTable({ variant, rules }, bot, history, games) {
  const move = history.length;
  const byNode = Map.groupBy(
    games.filter((game) => game.turns[move]),
    (game) => game.turns[move].node,
  );
  const branches = [...byNode].sort(([x], [y]) => x - y).map(([, some]) => some);
  const largest = branches.reduce((most, [game]) => Math.max(most, game.turns[move].left), 1);
  const row = (some) => {
    const turn = some[0].turns[move];
    const marks = html("span", { class: "turn" }, ...turnMarks(rules.marks, turn));
    if (isWin(some[0], move))
      return [marks, html("span", { class: "muted" }, "solved"), "", "", "", ""];
    const bar = html("i", { class: "share", style: `--share:${turn.left / largest}` });
    const next = [...new Set(some.flatMap((game) => game.turns[move + 1]?.guess ?? []))];
    const { mean, worst } = prospects(some, move + 1);
    return [
      treeLink(variant, bot, [...history, turn], { class: "branch" }, marks),
      [html("span", {}, figure(turn.left)), bar],
      next.length > 1 ? `${next.length} guesses` : html("code", {}, next[0] ?? ""),
      mean,
      worst,
      lossMark(bot.tree.loss(turn.node).excess),
    ];
  };
  const columns = {
    Answer: "text",
    Candidates: "text sized",
    Next: "",
    Mean: "",
    Worst: "",
    Loss: "",
  };
  return branches.length ? tableOf("branches", columns, branches.map(row)) : "";
}

function positionParts(data, bot, { history, games, strayed }) {
  const { variant, rules } = data;
  const last = history.at(-1);
  const left = last?.left ?? rules.secrets;
  const crumb = (depth) => {
    const marks = depth ? historyMarks(rules.marks, [history[depth - 1]]) : ["Start"];
    const attributes = { class: "quiet", "aria-current": depth === history.length };
    return treeLink(variant, bot, history.slice(0, depth), attributes, ...marks);
  };
  const fact = (title, value) => html("div", {}, html("dt", {}, title), html("dd", {}, value));
  const guesses = [...new Set(games.flatMap((game) => game.turns[history.length]?.guess ?? []))];
  const { mean, worst } = prospects(games, history.length);
  const loss = bot.tree.loss(last?.node ?? START);
  const secretLink = ({ secret }) =>
    link({ variant, section: "explorer", secret }, {}, html("code", {}, secret));
  const unlisted =
    games.length > MOST_LISTED ? [`and ${figure(games.length - MOST_LISTED)} more`] : [];
  return [
    html(
      "nav",
      { class: "chips", "aria-label": "The turns so far", tabindex: -1 },
      ...[0, ...history.map((_, at) => at + 1)].map(crumb),
    ),
    strayed ? html("p", { class: "note fault", role: "alert" }, strayedSentence(strayed)) : "",
    html(
      "dl",
      { class: "facts" },
      fact("Candidates", figure(left)),
      fact(
        "It guesses",
        guesses.length === 1
          ? html("code", {}, guesses[0])
          : guesses.length
            ? `${guesses.length} codes`
            : "nothing",
      ),
      fact("Mean to go", mean),
      worst ? fact("Worst", worst) : "",
      fact("Loss", lossMark(loss.excess)),
    ),
    note(
      bot.isTree
        ? lossSentence(loss)
        : "Losses are known only for a certified bot that solved every secret.",
      games.length < left
        ? ` The figures are from ${count(games.length, "game")}, and not from every candidate.`
        : "",
      games.some(({ moves, turns }) => moves > turns.length)
        ? " The tree leaves out its illegal guesses."
        : "",
      bot.trials > 1 ? ` This is the first of its ${bot.trials} trials.` : "",
    ),
    html("div", { class: "scroll" }, branchesTable(data, bot, history, games)),
    html(
      "p",
      { class: "note secrets" },
      "Secrets here:",
      ...games.slice(0, MOST_LISTED).map(secretLink),
      ...unlisted,
    ),
  ];
}

export function startTree(card, data) {
  const { variant, players } = data;
  const [select, holder, unknown] = ["select", ".position", ".unknown"].map((it) =>
    card.querySelector(it),
  );
  offerBots(select, players);
  select.onchange = () => go({ variant, section: "tree", bot: select.value, position: "" });

  let bot;
  let games;
  const drawBot = whenChanged(["bot"], (view) => {
    bot = players.find((each) => each.name === view.bot) ?? players[0];
    games = bot.tree.games();
    select.value = bot.name;
    unknown.hidden = !bot.isTree || !bot.tree.own.includes(0);
  });
  return whenChanged(["bot", "position"], (view) => {
    const cameByLink = document.activeElement.matches("a") && card.contains(document.activeElement);
    drawBot(view);
    const reached = descend(games, readTurns(data, view.position ?? ""));
    holder.replaceChildren(...positionParts(data, bot, reached));
    if (cameByLink) holder.firstChild.focus();
  });
}
