// A game as one seat saw it. The table at any step comes from adding up the changes before it.

const LAYOUT = 0;
const GAUGES = 1;

function startsAStack([row, at, , place]) {
  return row > GAUGES && at === 0 && Boolean(data.pool[place]?.stacked);
}

class Track {
  constructor({ steps, choices, moves, turns, battles, plot, piles, comments, numbers, winner }) {
    Object.assign(this, { moves, turns, battles, plot, comments, numbers, winner });
    this.fought = battles.filter((battle) => battle.totals.length);
    this.choices = new Set(choices);
    this.piles = new Set(piles);
    this.steps = steps.map(([seq, turn, seat, words, cause, changes]) => ({
      seq,
      turn,
      seat,
      changes,
      words: data.pool[words],
      cause: cause === null ? null : data.pool[cause],
    }));
    this.last = steps.length - 1;
    this.stacks = this.steps.some(({ changes }) => changes.some(startsAStack));
    this.rows = [];
    this.applied = 0;
  }

  /** The rows once `count` steps are applied. Going back starts again from the empty table. */
  rowsAfter(count) {
    if (count < this.applied) Object.assign(this, { rows: [], applied: 0 });
    for (; this.applied < count; this.applied++) {
      for (const [row, at, removed, ...added] of this.steps[this.applied].changes) {
        (this.rows[row] ??= []).splice(at, removed, ...added);
      }
    }
    return this.rows;
  }

  /** The zones and gauges at a step. What that step brought is marked `fresh`. */
  table(at) {
    if (this.latest?.at === at) return this.latest;
    const before = this.rowsAfter(at).map((row) => [...row]);
    const rows = this.rowsAfter(at + 1);
    const marked = (numbers, earlier) => {
      const left = new Map();
      for (const number of earlier) left.set(number, (left.get(number) ?? 0) + 1);
      return numbers.map((number) => {
        const copies = left.get(number) ?? 0;
        left.set(number, copies - 1);
        return { ...data.pool[number], fresh: at > 0 && copies <= 0 };
      });
    };
    const zones = (rows[LAYOUT] ?? []).map((row) => {
      const [place, ...cards] = rows[row];
      const earlier = before[LAYOUT]?.includes(row) ? before[row].slice(1) : [];
      const large = this.piles.has(row);
      return { ...data.pool[place], row, large, cards: marked(cards, earlier) };
    });
    this.latest = { at, zones, gauges: marked(rows[GAUGES] ?? [], before[GAUGES] ?? []) };
    return this.latest;
  }

  /** Bookkeeping has no words of its own, so it borrows those of its move, its transition or its rule. */
  headline(at) {
    const { cause } = this.steps[at];
    const nearest = (by) => {
      let step = at;
      while (this.steps[step]?.cause === cause && !this.steps[step].words) step += by;
      return this.steps[step]?.cause === cause ? step : null;
    };
    // Cards move quietly just after they are chosen, or just before the rule tells of it.
    const [before, after] = [nearest(-1), nearest(1)];
    const lender = this.choices.has(before) || this.choices.has(after) ? before : (after ?? before);
    if (lender !== null) return this.steps[lender].words;
    const rule = cause?.rules[0];
    if (rule && !rule.says) return data.pool[rule.clauses[0]].text;
    const says = rule?.says ?? "play goes on";
    return `${says[0]?.toUpperCase() ?? ""}${says.slice(1)}.`;
  }

  /** The steps from `first` to `last` that have something to tell. */
  told(first, last) {
    const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    return numbers
      .filter((at) => this.steps[at].words)
      .map((at) => ({ at, words: this.steps[at].words, choice: this.choices.has(at), comment: this.comments[at] }));
  }

  /** A step's number, as its file counts. */
  number(at) {
    return this.numbers?.[at] ?? at;
  }

  /** How far the game has got, for keeping two in step: by turn, and within one by battle. */
  stage(at) {
    if (at > this.last) return Infinity;
    const { turn } = this.steps[at];
    const over = this.fought.filter(({ last }) => last < at && this.steps[last].turn === turn);
    return turn + 1 - 1 / (over.length + 1);
  }

  /** The battle being fought at a step, or the latest of its turn. */
  battleAt(at) {
    const battle = this.battles.findLast((each) => each.first <= at);
    return battle && this.steps[battle.last].turn === this.steps[at].turn ? battle : null;
  }
}

/**
 * Each moment, as the step that each game stands at. Two games go in step up to their first
 * difference. After it, the one that finishes a turn or a battle first waits for the other.
 */
function timeline(tracks, fork) {
  let now = tracks.map(() => 0);
  const moments = [now];
  while (tracks.some((track, game) => now[game] < track.last)) {
    const next = tracks.map((track, game) => track.stage(now[game] + 1));
    const inStep = fork === null || moments.length <= fork;
    const moves = (game) => (inStep ? next[game] < Infinity : next[game] === Math.min(...next));
    now = now.map((at, game) => (moves(game) ? at + 1 : at));
    moments.push(now);
  }
  return moments;
}
