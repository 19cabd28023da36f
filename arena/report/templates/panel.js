// One variant's part of the page. Its figures are made when they are first needed.
import { startCompare } from "./compare.js";
import { startExplorer } from "./explorer.js";
import { startHeatmap } from "./heatmap.js";
import { startSorting } from "./leaderboard.js";
import { asSpelt } from "./spelling.js";
import { startTree } from "./tree.js";
import { unpackGames } from "./turn_tree.js";

// By section. Each takes its card and the data, and returns a function that draws a view.
const CHARTS = { leaderboard: startSorting, "head-to-head": startHeatmap };
const GAME_VIEWS = { compare: startCompare, tree: startTree, explorer: startExplorer };

export class Panel {
  #data;
  #figures = [];
  #unpacked;
  #held = { secrets: [], players: [] };

  constructor(element) {
    this.element = element;
    this.variant = element.dataset.variant;
    this.cards = [...element.querySelectorAll("[data-section]")];
  }

  #start(starters, data) {
    for (const card of this.cards) {
      const start = starters[card.dataset.section];
      if (start) this.#figures.push(start(card, data));
    }
  }

  // The charts are drawn at once, since printing can't wait. The games have to be unpacked.
  draw(view) {
    if (!this.#data) {
      this.#data = JSON.parse(this.element.querySelector("script").textContent);
      this.#start(CHARTS, this.#data);
    }
    for (const draw of this.#figures) draw(view);
  }

  unpack() {
    const { games, bots } = this.#data;
    this.#unpacked ??=
      games &&
      unpackGames(games, bots).then((held) => {
        this.#held = held;
        this.#start(GAME_VIEWS, { ...this.#data, ...held });
      });
    return this.#unpacked;
  }

  // What the address may name here: by key, pairs of a spelling and what it stands for.
  known() {
    const { names, contests } = this.#data;
    const named = (some) => names.filter(([, name]) => some.includes(name));
    const players = named(this.#held.players.map(({ name }) => name));
    const values = (elements, key) => [...elements].map(({ dataset }) => dataset[key]);
    const outside = document.querySelectorAll("[data-section]:not(.panel *)");
    const columns = [...this.element.querySelectorAll("[data-key]")].flatMap((heading) =>
      [heading.dataset.key, heading.textContent].map((text) => [text, heading.dataset.key]),
    );
    return {
      section: asSpelt(values([...outside, ...this.cards], "section")),
      cause: named(values(this.element.querySelectorAll("[data-cause]"), "cause")),
      sort: columns.flatMap((pair) => [pair, pair.map((text) => `-${text}`)]),
      contest: asSpelt(Object.keys(contests)),
      a: players,
      b: players,
      bot: players,
      secret: asSpelt(this.#held.secrets),
    };
  }
}
