// Every pair of bots, in races, in duels or in the round robin. A cell opens the pair side by side.
import { go } from "./address.js";
import { html, isolated, nameOf, whenChanged, wholeName } from "./dom.js";

// In pixels: the names and ratings, a cell with room for wins, draws and losses, and one on paper.
const [HEADINGS_WIDTH, ROOMY_WIDTH, PRINTED_WIDTH] = [180, 96, 15];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function startHeatmap(card, data) {
  const { variant, contests } = data;
  const buttons = [...card.querySelectorAll(".switch button")];
  for (const button of buttons)
    button.onclick = () => go({ variant, section: "head-to-head", contest: button.value });
  return whenChanged(["contest", "width", "paper"], ({ contest, width, paper }) => {
    const kind = Object.hasOwn(contests, contest) ? contest : buttons[0].value;
    const bots = contests[kind].order.map((at) => data.bots[at]);
    card.dataset.contest = kind;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === kind);
    const dense = HEADINGS_WIDTH + bots.length * ROOMY_WIDTH > width;
    // Paper can't scroll, so there a wide map goes on below, in blocks of columns.
    const blocks = paper ? Math.ceil((bots.length * PRINTED_WIDTH) / (width - HEADINGS_WIDTH)) : 1;
    const columns = Map.groupBy(bots.keys(), (at) => Math.floor((at * blocks) / bots.length));
    const tables = [...columns.values()].map((some) =>
      heatTable({ ...data, bots }, kind, some, dense, card.querySelector(".readout")),
    );
    card.querySelector(".scroll").replaceChildren(...tables);
  });
}

// A narrow column's head lies on its side, unless its characters can stand one above another.
function columnHead(name) {
  const stacks = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul} ]+$/u.test(name);
  return html("bdi", stacks ? { class: "stacked" } : {}, name);
}

function oddsText([win, draw, loss]) {
  const percent = (share) => `${(100 * share).toFixed(2)}%`;
  return `wins ${percent(win)}, draws ${percent(draw)} and loses ${percent(loss)}`;
}

function heatTable({ variant, bots, contests }, kind, columns, dense, readout) {
  const { wins, summary, figures } = contests[kind];
  const odds = (a, b) => [wins[a][b], Math.max(0, 1 - wins[a][b] - wins[b][a]), wins[b][a]];
  const edge = (a, b) => wins[a][b] - wins[b][a];
  // The colours span the typical bots' edges, so that a weak or broken one doesn't wash them out.
  const typical = [...bots.keys()].filter((at) => bots[at].rank && !bots[at].offScale);
  const widest = Math.max(0.1, ...typical.map((a) => Math.max(...typical.map((b) => edge(a, b)))));

  function describe(a, b) {
    readout.replaceChildren(
      `In ${kind === "round-robin" ? "the round robin" : `a ${kind}`} against `,
      isolated(bots[b].name),
      ", ",
      isolated(bots[a].name),
      wins[a][b] === null ? " has no known result." : ` ${oddsText(odds(a, b))}.`,
    );
  }

  function cell(a, b) {
    if (a === b || wins[a][b] === null)
      return html("td", { class: "cell self", tabindex: -1 }, a === b ? "–" : "?");
    const strength = Math.min(1, Math.abs(edge(a, b)) / widest) ** 0.7;
    const [win, draw, loss] = odds(a, b).map((share) => Math.round(100 * share));
    const node = html(
      "td",
      {
        class: `cell ${edge(a, b) > 0 ? "ahead" : "behind"}`,
        style: `--edge:${Math.round(100 * strength)}%`,
        tabindex: -1,
      },
      (50 + 50 * edge(a, b)).toFixed(dense ? 0 : 1),
      dense ? "" : html("small", {}, `${win}W ${draw}D ${loss}L`),
    );
    node.onfocus = () => describe(a, b);
    node.onpointerenter = node.onfocus;
    if (bots[a].hasGames && bots[b].hasGames) {
      node.classList.add("opens");
      node.onclick = () =>
        go(
          { variant, section: "compare", a: bots[a].name, b: bots[b].name, secret: "" },
          { scroll: true },
        );
    }
    return node;
  }

  const cells = bots.map((_, a) => columns.map((b) => cell(a, b)));
  const head = html(
    "tr",
    {},
    html("th", { scope: "col", class: "name" }, "Strategy"),
    html("th", { scope: "col" }, summary),
    ...columns.map((b) =>
      html("th", { scope: "col" }, (dense ? columnHead : wholeName)(bots[b].name)),
    ),
  );
  const rows = bots.map((bot, a) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", class: "name" }, ...nameOf(bot)),
      html("td", { class: "elo" }, figures[a]),
      ...cells[a],
    ),
  );
  walkWithArrows(cells);
  describe(0, 1);
  return html(
    "table",
    { class: dense ? "dense" : "", role: "grid", "aria-label": `Head to head: ${kind}` },
    html("thead", {}, head),
    html("tbody", {}, ...rows),
  );
}

// The whole grid is one stop for the Tab key.
function walkWithArrows(cells) {
  let stop = cells[0][1];
  stop.tabIndex = 0;
  cells.forEach((row, a) => {
    row.forEach((cell, b) => {
      cell.onkeydown = (event) => {
        if (event.key === "Enter") cell.click();
        const step = ARROWS[event.key];
        const next = step && cells[a + step[0]]?.[b + step[1]];
        if (!next) return;
        event.preventDefault();
        stop.tabIndex = -1;
        stop = next;
        stop.tabIndex = 0;
        stop.focus();
      };
    });
  });
}
