// The page for a report: its list of entries, or one entry with its games.

const player = new Player();
const entries = [...document.querySelectorAll("#contents .entry")];
let opened = null;

function openingOf({ seq }) {
  if (seq === null) return player.view.fork ?? player.last;
  const moment = player.moments.findIndex((_, at) => Math.max(...player.seqsAt(at)) >= seq);
  return moment < 0 ? player.last : moment;
}

function pointAt(link, index) {
  link.hidden = index < 0;
  link.href = `#entry=${index + 1}`;
}

function route() {
  const index = Number(address().get("entry")) - 1;
  const showing = data.showings[index];
  byId("contents").hidden = Boolean(showing);
  byId("opened").hidden = !showing;
  if (!showing) {
    player.close();
    opened?.querySelector(".open").focus();
    return;
  }
  opened = entries[index];
  const copies = [...opened.querySelectorAll("h2, .lines")].map((part) => part.cloneNode(true));
  // The viewer shows a witness's rules itself, so the entry's own lines wait behind a fold.
  const details = make("details", make("summary", "Details"), copies.pop());
  details.open = !showing.trouble;
  fill(byId("opened").querySelector(".entry"), copies, details).focus({ preventScroll: true });
  pointAt(byId("previous-entry"), data.showings.findLastIndex((each, at) => each && at < index));
  pointAt(byId("next-entry"), data.showings.findIndex((each, at) => each && at > index));
  player.open(showing, { keep: { entry: index + 1 }, opening: () => openingOf(showing) });
  scrollTo(0, 0);
}

route();
addEventListener("hashchange", route);
