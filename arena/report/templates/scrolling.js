// Keeps the address's section and the scroll position in step, in both directions.
import { amend, viewOf } from "./address.js";

const SETTLE_MS = 120;

function shownSections() {
  return [...document.querySelectorAll("[data-section]")].filter((card) => card.offsetHeight);
}

function targetOf({ variant, section, cause }) {
  const cards = shownSections();
  const card =
    cards.find((each) => each.dataset.section === section) ??
    cards.find((each) => !variant || each.closest(".panel"));
  const causes = [...card.querySelectorAll("[data-cause]")];
  return causes.find((each) => each.dataset.cause === cause) ?? card;
}

function barHeight() {
  return document.querySelector(".bar").offsetHeight;
}

// To where the reader was, if the history knows, and else to the top of the section.
export function scrollToView({ focus = false } = {}) {
  const target = targetOf(viewOf());
  const top = history.state?.top ?? barHeight() + 4;
  scrollBy(0, target.getBoundingClientRect().top - top);
  if (focus) focusOn(target);
}

export function focusOn(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

export function rememberScroll() {
  amend({}, { top: targetOf(viewOf()).getBoundingClientRect().top });
}

// The section changes once the one in the address has left the screen.
export function followScrolling(variantShown, onSection) {
  const isOnScreen = (card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > barHeight() + 100 && top < innerHeight - 100;
  };
  function settle() {
    const current = targetOf(viewOf()).closest("[data-section]");
    const card = isOnScreen(current) ? current : (shownSections().find(isOnScreen) ?? current);
    if (card !== current) amend({ variant: variantShown(), section: card.dataset.section });
    rememberScroll();
    onSection();
  }
  let timer;
  history.scrollRestoration = "manual";
  addEventListener("viewleave", rememberScroll);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(settle, SETTLE_MS);
  });
}
