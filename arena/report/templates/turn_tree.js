// The games that the page holds. explorer.py describes the packing.
export const START = -1; // the position before any turn

async function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function joinBytes(bytes) {
  const size = bytes.length / 4;
  return new Int32Array(size).map(
    (_, n) =>
      bytes[n] | (bytes[size + n] << 8) | (bytes[2 * size + n] << 16) | (bytes[3 * size + n] << 24),
  );
}

// One strategy's games. A node is a turn, and also stands for the position after that turn.
class TurnTree {
  constructor(words, nodes, take) {
    this.words = words;
    this.parents = take(nodes);
    for (let node = 0; node < nodes; node++)
      this.parents[node] += node ? this.parents[node - 1] : START;
    [this.guesses, this.answers, this.left] = [take(nodes), take(nodes), take(nodes)];
    const games = words.secrets.length;
    [this.ends, this.outcomes, this.illegal] = [take(games), take(games), take(games)];
    [this.excess, this.own, this.best] = [take(nodes + 1), take(nodes + 1), take(nodes + 1)];
  }

  turn(node) {
    const { guesses, answers } = this.words;
    return {
      node,
      guess: guesses[this.guesses[node]],
      answer: answers[this.answers[node]],
      left: this.left[node],
    };
  }

  turnsTo(last) {
    const turns = [];
    for (let node = last; node !== START; node = this.parents[node]) turns.push(this.turn(node));
    return turns.reverse();
  }

  // The game against the page's nth secret. `failure` is its outcome, unless it was solved.
  // An illegal guess is one of its `moves`, and none of its `turns`.
  game(at) {
    const outcome = this.words.outcomes[this.outcomes[at]];
    const turns = this.turnsTo(this.ends[at] - 1);
    return {
      secret: this.words.secrets[at],
      turns,
      moves: turns.length + this.illegal[at],
      failure: outcome === "solved" ? null : outcome,
    };
  }

  games() {
    return this.words.secrets.map((_, at) => this.game(at));
  }

  // Moves lost against perfect play: from a position on, and by its own guess. Null if not known.
  loss(position) {
    const known = (column) => (column[position + 1] ? column[position + 1] - 1 : null);
    return {
      excess: known(this.excess),
      own: known(this.own),
      best: this.words.guesses[known(this.best)],
    };
  }
}

// The rules, the words, and as `players` the bots whose games are held, each with its `tree`.
export async function unpackGames(packed, bots) {
  const words = JSON.parse(new TextDecoder().decode(await inflate(packed.words)));
  const numbers = joinBytes(await inflate(packed.numbers));
  let end = 0;
  function take(size) {
    end += size;
    return numbers.subarray(end - size, end);
  }
  const players = bots
    .filter((bot) => bot.hasGames)
    .map((bot, at) => ({ ...bot, tree: new TurnTree(words, words.nodes[at], take) }));
  return { rules: packed.rules, ...words, players };
}
