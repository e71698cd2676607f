// The table: a mat for each seat, and the middle. It knows zones and gauges, and no game.

const MOST_PIPS = 12;
const MOST_SPREAD = 20;
const MOST_FANNED = 8;

/** `other` is the track and the step of a game beside this one, whose numbers may differ. */
function drawTable(track, at, seats, other) {
  const theirs = other?.track.table(other.at);
  const twinOf = (gauge) => theirs?.gauges.find(({ name, seat }) => name === gauge.name && seat === gauge.seat);
  const mine = track.table(at);
  const gauges = mine.gauges.map((gauge) => ({ ...gauge, twin: twinOf(gauge) }));
  const zones = theirs ? mine.zones.map((zone) => withTwins(zone, theirs.zones)) : mine.zones;
  const inMiddle = (thing) => !seats.some((seat) => seat.name === thing.seat);
  const mats = seats.map((seat, index) => {
    const own = (thing) => thing.seat === seat.name;
    const isActive = index === track.steps[at].seat;
    return drawMat(seat, isActive, zones.filter(own), gauges.filter(own), seats, track.stacks);
  });
  const middle = make(
    "div.middle",
    gauges.some(inMiddle) && make("div.gauges", gauges.filter(inMiddle).map(drawGauge)),
    zones.filter(inMiddle).map((zone) => drawZone(zone, seats)),
    track.battles.length > 0 && drawBattle(track, at, other),
  );
  middle.classList.toggle("crowded", seats.length > 2);
  // Two players face each other across the middle. More sit in a column below it.
  if (mats.length !== 2) return [middle, ...mats];
  mats[0].classList.add("facing");
  return [mats[0], middle, mats[1]];
}

/** A zone whose cards each know their namesake in the same zone of the other game. */
function withTwins(zone, others) {
  const theirs = others.filter(({ name, seat }) => name === zone.name && seat === zone.seat).flatMap(({ cards }) => cards);
  return { ...zone, cards: zone.cards.map((card) => ({ ...card, twin: theirs.find(({ name }) => name === card.name) })) };
}

function shapeOf(zone) {
  if (zone.stacked && zone.cards.length) return "stack";
  if (zone.seenBy === "nobody") return "pile";
  if (zone.ordered && zone.seenBy === "everyone") return "spread";
  if (zone.cards.length > MOST_SPREAD * (zone.small ? 2 : 1)) return "pile";
  if (zone.seenBy === "seat") return "hand";
  return zone.seat && (zone.large || !zone.cards.length) ? "pile" : "spread";
}

function drawMat(seat, isActive, zones, gauges, seats, hasStacks) {
  const drawn = (...shapes) =>
    zones.filter((zone) => shapes.includes(shapeOf(zone))).map((zone) => drawZone(zone, seats));
  const inPlay = make("div.in-play", drawn("stack", "spread"));
  inPlay.classList.toggle("roomy", hasStacks);
  const piles = make("div.piles", drawn("pile"));
  const isCrowded = seats.length > 2;
  const mat = make(
    "section.mat",
    make(
      "div.place",
      make("h3", make("span.who", seat.title), make("span.player", seat.player), isActive && make("span.acting", "acting")),
      make("div.gauges", gauges.map(drawGauge)),
      !isCrowded && piles,
    ),
    make("div.rows", inPlay, drawn("hand")),
    isCrowded && piles,
  );
  mat.classList.toggle("crowded", isCrowded);
  if (isActive) mat.setAttribute("aria-current", true);
  mat.dataset.seat = seat.name;
  return coloured(mat, seats, seat.name);
}

function drawZone(zone, seats) {
  const shape = shapeOf(zone);
  const count = zone.cards.length;
  const showsCount = shape === "hand" || shape === "spread";
  const element = make(
    `button.zone.${shape}`,
    make("span.cards", shape === "pile" ? drawPile(zone, seats) : drawCards(zone, shape, seats)),
    make("span.caption", zone.name, showsCount && ` · ${count}`),
    shape !== "stack" && zone.note && make("span.note", zone.note),
  );
  Object.assign(element.dataset, { zone: zone.name, row: zone.row, count });
  element.classList.toggle("small", zone.small);
  element.classList.toggle("noted", Boolean(zone.note));
  element.setAttribute("aria-haspopup", "dialog");
  const owner = seats.find((seat) => seat.name === zone.seat);
  const title = `${owner ? `${owner.title}: ` : ""}${zone.name}`;
  const size = `${count} ${count === 1 ? "card" : "cards"}`;
  element.addEventListener("click", () => lookCloser(`${title}, ${size}`, drawOpened(zone, seats)));
  return element;
}

function drawCards(zone, shape, seats) {
  if (!zone.cards.length) return make("span.card.gap");
  if (shape === "spread" && zone.ordered) return drawLast(zone.cards, zone, seats);
  if (shape !== "stack") return zone.cards.map((card) => drawCard(card, zone, seats));
  const [carrier, ...attached] = zone.cards;
  const beside = attached.map((card) => drawAttached(card, zone, seats));
  if (zone.note) beside.push(make("span.note", zone.note));
  return [drawCard(carrier, zone, seats), beside.length > 0 && make("span.beside", beside)];
}

/** The top of a long row of cards, after a count of those under it. */
function drawLast(cards, zone, seats) {
  const under = Math.max(cards.length - MOST_FANNED * (zone.small && zone.seat ? 2 : 1), 0);
  const top = cards.slice(under).map((card) => drawCard(card, zone, seats));
  return [under > 0 && make("span.under", `${under} more`), ...top];
}

/** Beside a pile that a seat cannot see lie the cards that it knows to be there. */
function drawPile(zone, seats) {
  const { cards, seenBy, unseen } = zone;
  const faceDown = seenBy === "nobody" || unseen;
  const look = cards.length ? (faceDown ? "back" : "heap") : "gap";
  const pile = make(`span.card.${look}`, make("span.count", cards.length));
  pile.classList.toggle("deep", cards.length > 1);
  pile.classList.toggle("fresh", cards.some((card) => card.fresh));
  const known = unseen ? cards.filter((card) => !card.faceDown) : [];
  return [pile, known.length > 0 && make("span.known", make("span.under", "holds"), drawLast(known, zone, seats))];
}

function drawGauge({ name, value, most, text, fresh, twin }) {
  const hasPips = most > 0 && most <= MOST_PIPS;
  const pip = (_, index) => make(index < value ? "i.pip.on" : index === value ? "i.pip.next" : "i.pip");
  const gauge = make(
    "div.gauge",
    hasPips && make(`span.pips.of-${most}`, Array.from({ length: most }, pip), value === most && make("i.past")),
    make(text ? "span.value.words" : "span.value", markedIf(text || value, twin && (twin.text || twin.value)), most !== null && make("small", ` of ${most}`)),
    make("span.caption", name),
  );
  gauge.classList.toggle("fresh", fresh);
  gauge.dataset.gauge = name;
  return gauge;
}

function drawTotals({ totals, winner }, other) {
  const side = ([name, total]) => {
    const theirs = other?.totals.find(([each]) => each === name)?.[1];
    return make(name === winner ? "span.total.won" : "span.total", make("b", markedIf(total, theirs)), " ", name);
  };
  return make("span.totals", totals.map(side), other && other.winner !== winner && make("mark.flipped", "result changed"));
}

function drawBattle(track, at, other) {
  const battle = track.battleAt(at);
  if (!battle) return make("div.battle.idle");
  const sumsOf = (each, { first, last }, upTo) =>
    each.told(first, Math.min(upTo, last)).filter((line) => !line.choice).map((line) => line.words);
  const twin = other?.track.battleAt(other.at);
  const theirs = twin && sumsOf(other.track, twin, twin.last);
  return make(
    "div.battle",
    at >= battle.last && battle.totals.length > 0 && drawTotals(battle, twin?.totals.length ? twin : null),
    make("ol.sums", sumsOf(track, battle, at).map((words) => make("li", withChanges(words, theirs)))),
  );
}

function lookCloser(title, contents) {
  byId("closer-title").textContent = title;
  fill(byId("closer-body"), contents);
  byId("closer").showModal();
}
