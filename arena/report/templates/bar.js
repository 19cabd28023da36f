// The bar that stays in view: a tab for each variant, and a link to each of its sections.
import { go, link, viewOf } from "./address.js";

// Scrolls only the list, and never the page.
function bringIntoList(item) {
  const list = item.parentElement;
  list.scrollLeft = item.offsetLeft - list.offsetLeft - (list.clientWidth - item.offsetWidth) / 2;
}

// Returns a function that marks a panel's tab and section.
export function startBar(bar, panels) {
  const [tabs, nav] = [[...bar.querySelectorAll("[role=tab]")], bar.querySelector("nav")];
  function choose(panel) {
    const { section } = viewOf();
    const kept = panel.cards.some((card) => card.dataset.section === section);
    const isStuck = bar.getBoundingClientRect().top < 1;
    go(
      { variant: panel.variant, section: kept ? section : panel.cards[0].dataset.section },
      { scroll: isStuck && "quietly" },
    );
  }
  tabs.forEach((tab, at) => {
    tab.onclick = () => choose(panels[at]);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      choose(panels.at(next % tabs.length));
      tabs.at(next % tabs.length).focus({ preventScroll: true });
    };
  });
  bar.hidden = false;

  let linked;
  return (panel) => {
    if (panel !== linked) {
      tabs.forEach((tab, at) => {
        tab.setAttribute("aria-selected", panels[at] === panel);
        tab.tabIndex = panels[at] === panel ? 0 : -1;
      });
      const toCard = ({ dataset }) =>
        link({ variant: panel.variant, section: dataset.section }, {}, dataset.title);
      nav.replaceChildren(...panel.cards.map(toCard));
      bringIntoList(tabs[panels.indexOf(panel)]);
      linked = panel;
    }
    panel.cards.forEach((card, at) => {
      const isCurrent = card.dataset.section === viewOf().section;
      nav.children[at].setAttribute("aria-current", isCurrent);
      card.classList.toggle("current", isCurrent);
      if (isCurrent) bringIntoList(nav.children[at]);
    });
  };
}
