// Shows the view that the address holds, on the screen and on paper.
import { followLinks, viewOf } from "./address.js";
import { startBar } from "./bar.js";
import { Panel } from "./panel.js";
import { startSaving } from "./save_svg.js";
import { focusOn, followScrolling, rememberScroll, scrollToView } from "./scrolling.js";
import { asSpelt, correctAddress } from "./spelling.js";
import { startTheme } from "./theme.js";

const PAPER_WIDTH = 700; // A4 within the margins of print.css, in pixels
const allPanels = [...document.querySelectorAll(".panel")].map((element) => new Panel(element));
const warning = document.querySelector(".warning");
const markInBar = startBar(document.querySelector(".bar"), allPanels);

function shownPanel() {
  const { variant } = viewOf();
  return allPanels.find((panel) => panel.variant === variant) ?? allPanels[0];
}

function drawOnScreen() {
  const panel = shownPanel();
  for (const each of allPanels) each.element.classList.toggle("shown", each === panel);
  markInBar(panel);
  panel.draw({ ...viewOf(), width: panel.element.querySelector(".card > .heading").clientWidth });
  return panel;
}

async function showView() {
  const { body } = document;
  body.ariaBusy = "true";
  const unknown = correctAddress({
    variant: asSpelt(allPanels.map(({ variant }) => variant)),
    theme: asSpelt(["light", "dark"]),
  });
  const panel = drawOnScreen();
  await panel.unpack();
  unknown.push(...correctAddress(panel.known()));
  drawOnScreen();
  warning.hidden = !unknown.length;
  warning.textContent = `This page does not have what the address asks for: ${unknown.join(", ")}. It shows its default instead.`;
  body.ariaBusy = "false";
}

let openedForPaper = [];
addEventListener("beforeprint", () => {
  for (const panel of allPanels) panel.draw({ ...viewOf(), width: PAPER_WIDTH, paper: true });
  openedForPaper = [...document.querySelectorAll("details.printed:not([open])")];
  for (const details of openedForPaper) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPaper) details.open = false;
  drawOnScreen();
});
addEventListener("resize", () => matchMedia("screen").matches && drawOnScreen());
addEventListener("popstate", () => showView().then(scrollToView));
addEventListener("viewchange", async ({ detail: { scroll } }) => {
  const [focused, card] = [document.activeElement, document.activeElement.closest(".card")];
  const top = card?.getBoundingClientRect().top;
  await showView();
  if (scroll) scrollToView({ focus: scroll !== "quietly" });
  else if (card) {
    // The card that is in use stays where it is, though those above it may change their height.
    scrollBy(0, card.getBoundingClientRect().top - top);
    // A link that was drawn anew would leave the keyboard at the top of the page.
    if (!focused.isConnected && document.activeElement === document.body) focusOn(card);
  }
  rememberScroll();
});

document.documentElement.classList.add("scripted");
startSaving();
followLinks();
followScrolling(
  () => shownPanel().variant,
  () => markInBar(shownPanel()),
);
showView().then(scrollToView);
startTheme(document.querySelector("#theme"));
