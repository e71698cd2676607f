// Cards, drawn from whatever columns their sheet has.

const SEAT_COLOURS = 6;
// A card with only short facts has room for its initial, in place of a picture.
const SHORT_FACT = 16;
// A longer fact is left for when the card is picked up.
const LONGEST_FACT = 32;
const RED_SUITS = ["♥", "♦"];

/** Gives an element the colour of a seat. What belongs to no seat stays grey. */
function coloured(element, seats, name) {
  const index = seats.findIndex((seat) => seat.name === name);
  if (index >= 0) element.classList.add(`seat-${index % SEAT_COLOURS}`);
  return element;
}

/** What counts goes in the corner, or else the first number; and the first word on the band. */
function layOutFacts(card) {
  const isNumber = ([, value]) => /^[+-]?\d{1,6}$/.test(value);
  const counted = card.worth?.column.replaceAll("_", " ");
  const corner = card.facts.find(([column]) => column === counted) ?? card.facts.find(isNumber);
  const band = card.facts.find((fact) => !isNumber(fact));
  const rest = card.facts.filter((fact) => fact !== corner && fact !== band);
  return { corner, band, rest: rest.filter(([, value]) => !card.name.includes(value)) };
}

function countOf(card) {
  return card?.facts && String(card.worth?.value ?? layOutFacts(card).corner?.[1] ?? "");
}

function cornerNumber(card) {
  const { corner } = layOutFacts(card);
  if (!corner && !card.worth) return null;
  return make(card.worth ? "span.corner.altered" : "span.corner", markedIf(countOf(card), countOf(card.twin)));
}

/** Why a card counts for something other than its printed number. */
function reasonTag(card) {
  if (!card.worth) return null;
  const printed = `Printed ${layOutFacts(card).corner?.[1] ?? 0}`;
  return make("span.why", [printed, ...card.worth.why].join("; "));
}

function inferredTag(card) {
  return card.inferred && make("span.guess", card.pips ? "?" : "inferred");
}

/** Names the owner of a card that lies anywhere but with its owner. */
function ownerTag(card, zone, seats) {
  const owner = card.owner !== zone.seat && seats.find((seat) => seat.name === card.owner);
  return owner && make("span.owner", `${owner.title}’s`);
}

function finished(element, card, seats) {
  element.classList.toggle("fresh", card.fresh);
  element.classList.toggle("inferred", Boolean(card.inferred));
  const facts = card.facts?.map(([column, value]) => `${column}: ${value}`);
  if (card.inferred) facts.push("Inferred: the notes do not name this card.");
  element.title = card.faceDown ? "A card face down" : [card.name, ...facts].join("\n");
  return coloured(element, seats, card.owner);
}

function drawCard(card, zone, seats) {
  if (card.faceDown) return finished(make("span.card.back"), card, seats);
  if (card.pips) {
    const [rank, suit] = card.pips;
    const colour = RED_SUITS.includes(suit) ? "red" : "black";
    const face = make(`span.card.playing.${colour}`, make("b", rank), make("i", suit), inferredTag(card));
    return finished(face, card, seats);
  }
  const { band, rest } = layOutFacts(card);
  const line = ([column, value]) => (/^[\d.+-]+$/.test(value) ? `${column} ${value}` : value);
  const fits = ([, value]) => value.length <= LONGEST_FACT && !card.worth?.why.includes(value);
  const face = make(
    "span.card",
    make("span.band", make("span", band?.[1]), cornerNumber(card)),
    make("span.name", card.name),
    make("span.facts", rest.filter(fits).map((fact) => make("span", line(fact)))),
    reasonTag(card),
    inferredTag(card),
    ownerTag(card, zone, seats),
  );
  if (rest.every(([, value]) => value.length < SHORT_FACT)) face.dataset.initial = [...card.name][0];
  return finished(face, card, seats);
}

/** The part of an attached card that shows from under the card that carries it. */
function drawAttached(card, zone, seats) {
  const strip = card.faceDown
    ? make("span.attached.back")
    : make(
        "span.attached",
        make("span.name", card.name),
        ownerTag(card, zone, seats),
        cornerNumber(card),
        reasonTag(card),
        inferredTag(card),
      );
  return finished(strip, card, seats);
}

/** A zone picked up and looked through: every fact of each card, with copies counted. */
function drawOpened(zone, seats) {
  const kinds = new Map();
  let run = 0;
  for (const [at, card] of zone.cards.entries()) {
    // Where the order counts, only neighbours are counted together.
    if (zone.ordered && card.name !== zone.cards[at - 1]?.name) run++;
    const key = JSON.stringify([card.owner, card.name, card.worth, card.inferred, run]);
    kinds.set(key, { card, copies: (kinds.get(key)?.copies ?? 0) + 1 });
  }
  const cards = [...kinds.values()].map(({ card, copies }) => {
    const face = drawCard({ ...card, fresh: false }, zone, seats);
    const facts = card.facts?.map(([column, value]) => make("span", make("i", column), " ", value));
    if (facts && !card.pips) fill(face.querySelector(".facts"), facts);
    return make("li", face, copies > 1 && make("span.copies", `× ${copies}`));
  });
  return [
    zone.note && make("p.quiet", zone.note),
    zone.ordered && !zone.stacked && cards.length > 1 && make("p.quiet", "In order, with the top card last."),
    cards.length ? make(zone.small ? "ul.opened.small" : "ul.opened", cards) : make("p.quiet", "There is no card here."),
  ];
}
