// Every bot's game on one secret.
import { go } from "./address.js";
import { count, whenChanged } from "./dom.js";
import { gameCard } from "./game_card.js";
import { asSpelt, meant } from "./spelling.js";

export function startExplorer(card, data) {
  const { variant, rules, secrets, players } = data;
  const [input, output, holder] = ["input", "output", ".games"].map((it) => card.querySelector(it));
  const spellings = asSpelt(secrets);
  const choose = (secret) => go({ variant, section: "explorer", secret });

  function whyNot(typed) {
    if ([...typed].length !== rules.length) return `Type ${count(rules.length, "symbol")}.`;
    if (secrets.length === rules.secrets) return `${typed} is not a secret under these rules.`;
    return `${typed} is not among the ${count(secrets.length, "secret")} that this page holds.`;
  }

  // Returns the secret that has been typed, if it is one.
  function show() {
    const typed = input.value.normalize("NFC").replace(/\s/g, "");
    const at = secrets.indexOf(meant(typed, spellings));
    // If the page got shorter, it would scroll under someone who is typing.
    holder.style.minHeight = `${Math.min(holder.offsetHeight, innerHeight)}px`;
    if (at < 0) {
      output.value = whyNot(typed);
      holder.replaceChildren();
      return null;
    }
    const played = players.map(({ tree }) => tree.game(at));
    const lengths = played.map(({ moves }, n) => (players[n].rank ? moves : NaN));
    const fewest = lengths.length > 1 ? Math.min(...lengths.filter(Boolean)) : NaN;
    output.value = `${count(rules.secrets, "candidate")} at the start.`;
    holder.replaceChildren(
      ...players.map((bot, n) =>
        gameCard(data, bot, played[n], { shortest: lengths[n] === fewest }),
      ),
    );
    return secrets[at];
  }

  input.inputMode = /^\d+$/.test(rules.symbols) ? "numeric" : "text";
  input.oninput = () => {
    const secret = show();
    if (secret) choose(secret);
  };
  card.querySelector("form").onsubmit = (event) => event.preventDefault();
  card.querySelector("form button").onclick = () =>
    choose(secrets[Math.floor(Math.random() * secrets.length)]);
  const hardest = card.parentElement.querySelector(".hardest code")?.textContent;
  return whenChanged(["secret"], ({ secret = hardest ?? secrets[0] }) => {
    if (input.value !== secret) input.value = secret;
    show();
  });
}
