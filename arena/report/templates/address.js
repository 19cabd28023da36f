// The view lives in the address, as in #variant=moo&section=tree&bot=entropy&position=0123=0,1
import { html } from "./dom.js";

const KEYS = [
  "variant",
  "section",
  "cause",
  "sort",
  "contest",
  "a",
  "b",
  "bot",
  "position",
  "secret",
  "theme",
];
// When a key changes, these lose their meaning.
const DEPENDENTS = { variant: ["cause", "position", "secret"], section: ["cause"] };

export function viewOf(hash = location.hash) {
  const pairs = [...new URLSearchParams(hash.slice(1))];
  return Object.fromEntries(pairs.filter(([key]) => KEYS.includes(key)));
}

export function strangeKeys() {
  return [...new URLSearchParams(location.hash.slice(1)).keys()].filter((it) => !KEYS.includes(it));
}

function hashOf(view) {
  const pairs = KEYS.filter((key) => view[key]).map((key) => [key, view[key]]);
  return `#${new URLSearchParams(pairs)}`.replaceAll("%3D", "=").replaceAll("%2C", ",");
}

function changed(changes) {
  const view = viewOf();
  for (const [key, dependents] of Object.entries(DEPENDENTS)) {
    if (key in changes && changes[key] !== view[key])
      for (const each of dependents) delete view[each];
  }
  return { ...view, ...changes };
}

// Replaces the view without a step in the history. `state` is kept with it, but never copied.
export function rewrite(view, state = history.state) {
  const hash = hashOf(view);
  history.replaceState(state, "", hash === "#" ? location.href.split("#")[0] : hash);
}

export function amend(changes, state = history.state) {
  rewrite(changed(changes), state);
}

// Moves to another view, which Back undoes. page.js listens, and scrolls there if asked to.
export function go(changes, { scroll = false } = {}) {
  const hash = hashOf(changed(changes));
  dispatchEvent(new Event("viewleave"));
  if (hash !== hashOf(viewOf())) history.pushState(null, "", hash);
  dispatchEvent(new CustomEvent("viewchange", { detail: { scroll } }));
}

// An empty value in `changes` clears that key when the link is followed.
export function link(changes, attributes, ...children) {
  return html("a", { ...attributes, href: `#${new URLSearchParams(changes)}` }, ...children);
}

// A link names only what it changes, and the rest of the view stays.
export function followLinks() {
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const changes = viewOf(anchor.hash);
    const staysInCard = anchor.closest("[data-section]")?.dataset.section === changes.section;
    go(changes, { scroll: !staysInCard || "cause" in changes });
  });
}
