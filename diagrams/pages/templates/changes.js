// In a comparison: marking what differs from the game beside this one.

const NUMBERS = /(-?\d+)/;

function wordingOf(text) {
  return text.split(NUMBERS).filter((_, at) => at % 2 === 0).join("#");
}

/** The text, with a mark on each number that the other game tells otherwise in the same words. */
function withChanges(text, others) {
  if (!others || others.includes(text)) return text;
  const twin = others.find((other) => wordingOf(other) === wordingOf(text));
  const counts = (other) => other.match(/\d+/g)?.length;
  const near = twin ?? others.find((other) => other.split(NUMBERS)[0] === text.split(NUMBERS)[0] && counts(other) === counts(text));
  if (!near) return text;
  const theirs = near.split(NUMBERS);
  return text.split(NUMBERS).map((part, at) => (at % 2 && part !== theirs[at] ? make("mark", part) : part));
}

/** A value, marked if the other game has another. */
function markedIf(value, other) {
  return other === undefined || other === value ? value : make("mark", value);
}

/** The two games' steps at the first battle that has another winner, or else at their ends. */
function changedResult([one, other]) {
  const pairs = one.fought.map((battle, at) => [battle, other.fought[at]]);
  const pair = pairs.find(([mine, theirs]) => theirs && mine.winner !== theirs.winner);
  if (pair) return pair.map((battle) => battle.last);
  return one.winner === other.winner ? null : [one.last, other.last];
}
