// The scripts build nodes and never markup, so text stays text.

export function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function figure(number) {
  return number.toLocaleString("en");
}

export function count(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function note(...children) {
  return html("p", { class: "note" }, ...children);
}

// Isolated, so that a name written from the right doesn't pull in the figures beside it.
export function isolated(text) {
  return html("bdi", {}, text);
}

// It wraps only between its words, as `name` in parts.html does.
export function wholeName(text) {
  const pieces = text.match(/ |[^ ]{0,29}?[_,/[]|[^ ]{1,40}/gu);
  const nodes = (piece) => (piece === " " ? piece : [html("span", {}, piece), html("wbr")]);
  return html("bdi", { class: "whole" }, ...pieces.flatMap(nodes));
}

export function nameOf(bot) {
  const standing = bot.standing ? [" ", html("span", { class: "tag" }, bot.standing)] : [];
  return [wholeName(bot.name), ...standing];
}

export function offerBots(select, bots) {
  const text = (bot) => (bot.standing ? `${bot.name} (${bot.standing})` : bot.name);
  select.append(...bots.map((bot) => html("option", { value: bot.name }, text(bot))));
}

// `columns` maps each title to its class. `rows` are lists of cells' contents.
export function tableOf(kind, columns, rows) {
  const classes = Object.values(columns);
  const head = Object.keys(columns).map((title, at) =>
    html("th", { scope: "col", class: classes[at] }, title),
  );
  const cell = (content, at) => html("td", { class: classes[at] }, ...[content].flat());
  const body = rows.map((cells) => html("tr", {}, ...cells.map(cell)));
  return html(
    "table",
    { class: kind },
    html("thead", {}, html("tr", {}, ...head)),
    html("tbody", {}, ...body),
  );
}

// A figure is a function of the view. This one draws only when one of its `keys` has changed.
export function whenChanged(keys, draw) {
  let drawn;
  return (view) => {
    const wanted = JSON.stringify(keys.map((key) => view[key]));
    if (wanted !== drawn) draw(view);
    drawn = wanted;
  };
}
