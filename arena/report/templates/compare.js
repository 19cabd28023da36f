// Two bots side by side: where each gains most, both games, and where their decisions part.
import { go, link } from "./address.js";
import { historyMarks, historyText } from "./answers.js";
import {
  count,
  figure,
  html,
  isolated,
  nameOf,
  note,
  offerBots,
  tableOf,
  whenChanged,
} from "./dom.js";
import { gameCard, treeLink } from "./game_card.js";

const [MOST_GAINS, MOST_PARTINGS] = [8, 5];

// For each secret: both games, the moves that the first saves, and the first move that differs.
// An unfinished game is neither won nor lost.
function pairGames(a, b) {
  const cost = ({ failure, moves }) =>
    failure === "unfinished" ? NaN : failure ? Infinity : moves;
  return a.tree.games().map((first, at) => {
    const second = b.tree.game(at);
    const parting = first.turns.findIndex(
      (turn, move) => move < second.turns.length && turn.guess !== second.turns[move].guess,
    );
    return {
      secret: first.secret,
      games: [first, second],
      gain: cost(second) - cost(first) || 0,
      parting,
    };
  });
}

// The positions that both reach and in which they guess differently, those with most games first.
function partingsOf(pairs) {
  const parted = pairs.filter(({ parting }) => parting >= 0);
  const key = ({ games, parting }) =>
    `${historyText(games[0].turns.slice(0, parting))} ${games.map(({ turns }) => turns[parting].guess).join(" ")}`;
  return [...Map.groupBy(parted, key).values()].sort((x, y) => y.length - x.length);
}

function gainsCard(bot, gains, pairs, secretLink) {
  const moves = (game) => (game.failure ? "unsolved" : game.moves);
  const chip = (pair) =>
    secretLink(
      pair,
      html("code", {}, pair.secret),
      " ",
      html("small", {}, pair.games.map(moves).join(" : ")),
    );
  const margin = bot.margin && ` ${bot.margin}`;
  const mean =
    bot.mean === null ? "It did not solve every game." : `Mean ${bot.mean.toFixed(4)}${margin}.`;
  return html(
    "div",
    {},
    html("h3", {}, ...nameOf(bot)),
    note(
      `${mean} Quicker on ${figure(gains.length)} of ${count(pairs.length, "secret")}${gains.length ? ", most of all on:" : "."}`,
    ),
    html("p", { class: "chips" }, ...gains.slice(0, MOST_GAINS).map(chip)),
  );
}

function partingsTable({ variant, rules }, bots, partings) {
  const row = (pairs) => {
    const [{ games, parting }] = pairs;
    const history = games[0].turns.slice(0, parting);
    const guess = (bot, side) =>
      treeLink(variant, bot, history, {}, html("code", {}, games[side].turns[parting].guess));
    const gain = pairs.reduce((sum, pair) => sum + pair.gain, 0);
    const solved = pairs.every((pair) => pair.games.every((game) => !game.failure));
    const outcome = gain ? `${gain > 0 ? "A" : "B"} by ${figure(Math.abs(gain))}` : "level";
    return [
      historyMarks(rules.marks, history),
      figure(pairs.length),
      ...bots.map(guess),
      solved ? outcome : "some unsolved",
    ];
  };
  const columns = {
    After: "text history",
    Secrets: "",
    "A guesses": "",
    "B guesses": "",
    "Fewer moves": "",
  };
  return tableOf("partings", columns, partings.slice(0, MOST_PARTINGS).map(row));
}

function partingsSentence(partings) {
  if (!partings.length) return "Nowhere: as far as both games go, they make the same guesses.";
  const shown =
    partings.length > MOST_PARTINGS ? ` These ${MOST_PARTINGS} hold the most secrets.` : "";
  return `They first differ in ${count(partings.length, "position")}.${shown} A guess opens that bot's tree there.`;
}

export function startCompare(card, data) {
  const { variant, players } = data;
  const selects = [...card.querySelectorAll("select")];
  const [sides, both, parts] = [".sides", ".both", ".parts"].map((it) => card.querySelector(it));
  const choose = ([a, b]) => go({ variant, section: "compare", a, b, secret: "" });
  const names = () => selects.map((select) => select.value);
  for (const select of selects) {
    offerBots(select, players);
    select.onchange = () => choose(names());
  }
  card.querySelector("form button").onclick = () => choose(names().reverse());

  let bots;
  let pairs;
  let widest;
  const drawPair = whenChanged(["a", "b"], (view) => {
    const a = players.find((bot) => bot.name === view.a) ?? players[0];
    const b = players.find((bot) => bot.name === view.b) ?? players.find((bot) => bot !== a);
    bots = [a, b];
    [selects[0].value, selects[1].value] = [a.name, b.name];
    pairs = pairGames(a, b);
    const byGain = pairs.toSorted((x, y) => Math.abs(y.gain) - Math.abs(x.gain) || 0);
    [widest] = byGain;
    const secretLink = ({ secret }, ...children) =>
      link(
        { variant, section: "compare", a: a.name, b: b.name, secret },
        { class: "quiet", "data-secret": secret },
        ...children,
      );
    sides.replaceChildren(
      gainsCard(
        a,
        byGain.filter(({ gain }) => gain > 0),
        pairs,
        secretLink,
      ),
      gainsCard(
        b,
        byGain.filter(({ gain }) => gain < 0),
        pairs,
        secretLink,
      ),
    );
    const partings = partingsOf(pairs);
    parts.replaceChildren(
      note(partingsSentence(partings)),
      partings.length ? partingsTable(data, bots, partings) : "",
    );
  });

  return whenChanged(["a", "b", "secret"], (view) => {
    drawPair(view);
    const { secret, games, gain, parting } =
      pairs.find((pair) => pair.secret === view.secret) ?? widest;
    for (const chip of sides.querySelectorAll("a"))
      chip.setAttribute("aria-current", chip.dataset.secret === secret);
    const cards = bots.map((bot, side) =>
      gameCard(data, bot, games[side], { shortest: side ? gain < 0 : gain > 0, parting }),
    );
    both.replaceChildren(
      html("h3", {}, "Both games on ", html("code", {}, isolated(secret))),
      note(parting < 0 ? "They make the same guesses." : `They part at move ${parting + 1}.`),
      html("div", { class: "games" }, ...cards),
    );
  });
}
