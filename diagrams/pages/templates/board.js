// One game's part of the page: its table, the rule that fired, its chart, its plot and its story.

const MOST_LINES = 200;

class Board {
  /** `goTo` takes the whole page to one of this game's steps. `beside` is the other game's track. */
  constructor(game, track, beside, label, goTo) {
    Object.assign(this, { game, track, beside, goTo });
    this.element = fromTemplate("board");
    fill(this.part(".label"), label, " ", make("span.quiet", game.about.join(" · ")), make("span.stopped"));
    this.picture = fill(this.part(".picture"), fromTemplate(`chart-${game.chart}`));
    this.lens = new Lens(this.picture, this.part(".chart h3"), ZOOM.readable);
    this.part(".enlarge").addEventListener("click", () => {
      const copy = make("div.picture", this.lens.svg.cloneNode(true));
      copy.firstChild.style.width = "";
      lookCloser(this.part(".where").textContent || "The chart", copy);
      copy.querySelector(".lit[data-state]")?.scrollIntoView({ block: "center", inline: "center" });
    });
    this.moveCursor = drawPlot(this.part(".plot"), track, game.seats, goTo);
    this.listBattles();
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  /** `other` is the track and the step of the game beside this one. */
  show(at, other, trouble) {
    const end = this.track.winner ? `has ended. Winner: ${this.track.winner}` : "has stopped";
    this.part(".stopped").textContent = other && at === this.track.last ? `This game ${end}.` : "";
    fill(this.part(".trouble"), trouble ? drawTrouble(trouble, (id) => this.find(id)) : []).hidden = !trouble;
    this.showTable(at, other);
    this.showRule(at, trouble);
    this.showStory(at);
    this.moveCursor(at);
    const current = this.track.battleAt(at);
    for (const [battle, button] of this.battleButtons) {
      button.setAttribute("aria-current", battle === current);
    }
  }

  showTable(at, other) {
    const table = this.part(".table");
    const focused = table.contains(document.activeElement) && document.activeElement.dataset.row;
    fill(table, drawTable(this.track, at, this.game.seats, other));
    if (focused) table.querySelector(`[data-row="${focused}"]`)?.focus({ preventScroll: true });
  }

  /** What happens in no box of its own leaves the last one lit. */
  showRule(at, trouble) {
    const { steps } = this.track;
    const rules = trouble ? [] : (steps[at].cause?.rules ?? []);
    const place = trouble ?? steps.findLast((step, index) => index <= at && step.cause?.state)?.cause;
    const blocks = rules.flatMap(({ says, clauses }) => [says && make("p.says", says), ...clauses.map(drawClause)]);
    fill(this.part(".clauses"), blocks.length ? blocks : make("p.quiet", "No rule acts here."));
    this.part(".rule").hidden = Boolean(trouble);
    this.part(".where").textContent = place?.where.join(" › ") ?? "";
    const states = trouble?.states ?? (place ? [place.state] : []);
    this.lens.follow(light(this.picture, states, rules.map((rule) => rule.id)));
  }

  find(state) {
    const shape = shapeOfState([...this.picture.querySelectorAll("[data-state]")], state);
    if (shape) this.lens.follow([shape], true);
  }

  showStory(at) {
    const began = this.track.turns.findLast((step) => step <= at) ?? 0;
    const lines = this.track.told(Math.max(began, at - MOST_LINES), at).map((line) => {
      const item = make(line.choice ? "li.choice" : "li", line.words, line.comment && make("q.comment", line.comment));
      item.addEventListener("click", () => this.goTo(line.at));
      return item;
    });
    const list = fill(this.part(".story ol"), lines);
    list.scrollTop = list.scrollHeight;
  }

  listBattles() {
    const { fought } = this.track;
    this.battleButtons = fought.map((battle, at) => {
      const { turn } = this.track.steps[battle.last];
      const button = make("button", turn > 0 && make("span", `Turn ${turn}`), drawTotals(battle, this.beside?.fought[at]));
      button.addEventListener("click", () => this.goTo(battle.last));
      return [battle, button];
    });
    fill(this.part(".battles ol"), this.battleButtons.map(([, button]) => make("li", button)));
    this.part(".battles").hidden = !fought.length;
  }
}
