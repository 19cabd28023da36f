// Reads names and turns in the address as the command line reads them.
import { rewrite, strangeKeys, viewOf } from "./address.js";

// As `fold` in support/names.py.
function fold(name) {
  return name.normalize("NFC").trim().toUpperCase().toLowerCase().replaceAll("_", "-");
}

// The one name that is typed, exactly or but for `loosely`. `known` has [spelling, name] pairs.
export function meant(typed, known, loosely = fold) {
  for (const form of [(text) => text, loosely]) {
    const found = known.filter(([spelling]) => form(spelling) === form(typed));
    const names = new Set(found.map(([, name]) => name));
    if (names.size === 1) return [...names][0];
  }
  return undefined;
}

export function asSpelt(names) {
  return names.map((name) => [name, name]);
}

// Puts the page's own spellings into the address. `known` has the [spelling, name] pairs of each
// key. Returns what the address names and the page does not have.
export function correctAddress(known) {
  const [view, unknown] = [viewOf(), strangeKeys().map((key) => `the key "${key}"`)];
  for (const [key, pairs] of Object.entries(known)) {
    const name = view[key] && meant(view[key], pairs);
    if (name) view[key] = name;
    else if (view[key]) unknown.push(`${key}="${view[key]}"`);
  }
  rewrite(view);
  return unknown;
}

// An answer as `historyText` writes it. `spellings` come from game/turns.py.
function readAnswer({ rules, answers }, typed) {
  const { pegs, tiles } = rules.spellings;
  if (rules.marks === "pegs") {
    const found = pegs.map((form) => typed.toLowerCase().match(`^${form}$`)).find(Boolean);
    const numbers = found ? [Number(found[1]), Number(found[2] ?? 0)] : [Infinity];
    return Math.max(...numbers) <= rules.length ? String(numbers) : undefined;
  }
  if (rules.marks === "tiles") {
    const marks = [...typed.toUpperCase()].map((mark) => tiles[mark] ?? mark).join("");
    return marks.match(`^[GYB]{${rules.length}}$`)?.[0];
  }
  const loosely = (text) =>
    fold(text)
      .replace(/^\(|\)$|^0(?=\d$)/g, "")
      .replace(/[\s,;:/]+/g, ",");
  return meant(typed, asSpelt(answers.map((answer) => answer.replaceAll(" ", ","))), loosely);
}

// Each turn of a position: what was `typed`, and its `text` in the page's form if it is a turn.
export function readTurns(data, position) {
  // An answer may hold spaces, so a turn runs up to the next word that holds an equals sign.
  const turns = position.normalize("NFC").match(/\S+(\s+[^\s=]+(?!\S))*/g) ?? [];
  return turns.map((typed) => {
    const symbols = [...typed];
    const guess = symbols.slice(0, data.rules.length).join("");
    const rest = symbols.slice(data.rules.length).join("");
    const answer = rest.startsWith("=") && readAnswer(data, rest.slice(1).trim());
    return { typed, text: answer && `${meant(guess, asSpelt(data.guesses)) ?? guess}=${answer}` };
  });
}
