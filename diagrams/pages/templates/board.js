// One game's part of the page: its table, the rule that fired, its chart, its plot and its story.

const MOST_LINES = 200;

class Board {
  /** `goTo` takes the whole page to one of this game's steps. */
  constructor(game, track, label, goTo) {
    Object.assign(this, { game, track, goTo });
    this.element = fromTemplate("board");
    fill(this.part(".label"), label, " ", make("span.quiet", game.about.join(" · ")));
    this.picture = fill(this.part(".picture"), fromTemplate(`chart-${game.chart}`));
    this.picture.classList.toggle("sentences", game.hasSentences);
    this.picture.style.setProperty("--drawn", this.picture.querySelector("svg").getAttribute("width"));
    this.part(".enlarge").addEventListener("click", () => {
      lookCloser(this.part(".where").textContent || "The chart", this.picture.cloneNode(true));
    });
    this.moveCursor = drawPlot(this.part(".plot"), track, game.seats, goTo);
    this.listBattles();
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  show(at) {
    this.showTable(at);
    this.showRule(at);
    this.showStory(at);
    this.moveCursor(at);
    const current = this.track.battleAt(at);
    for (const [battle, button] of this.battleButtons) {
      button.setAttribute("aria-current", battle === current);
    }
  }

  showTable(at) {
    const table = this.part(".table");
    const focused = table.contains(document.activeElement) && document.activeElement.dataset.row;
    fill(table, drawTable(this.track, at, this.game.seats));
    if (focused) table.querySelector(`[data-row="${focused}"]`)?.focus({ preventScroll: true });
    const sums = table.querySelector(".sums");
    if (sums) sums.scrollTop = sums.scrollHeight;
  }

  showRule(at) {
    const rules = this.track.steps[at].cause?.rules ?? [];
    const place = this.track.steps.findLast((step, index) => index <= at && step.cause)?.cause;
    const clause = ({ id, text, section }) =>
      make("p.clause", text, " ", make("code", id), section && make("cite", ` ${section}`));
    const blocks = rules.flatMap(({ says, clauses }) => [
      says && make("p.says", says),
      ...clauses.map((number) => clause(data.pool[number])),
    ]);
    fill(this.part(".clauses"), blocks.length ? blocks : make("p.quiet", "No rule fires here."));
    this.part(".where").textContent = place?.where.join(" › ") ?? "";
    const lit = light(this.picture, place?.state, rules.map((rule) => rule.id));
    if (lit) bringIntoSight(this.picture, lit);
  }

  showStory(at) {
    const began = this.track.turns.findLast((step) => step <= at) ?? 0;
    const lines = this.track.told(Math.max(began, at - MOST_LINES), at).map((line) => {
      const item = make(line.choice ? "li.choice" : "li", line.words);
      item.addEventListener("click", () => this.goTo(line.at));
      return item;
    });
    const list = fill(this.part(".story ol"), lines);
    list.scrollTop = list.scrollHeight;
  }

  listBattles() {
    const fought = this.track.battles.filter((battle) => battle.totals.length);
    this.battleButtons = fought.map((battle) => {
      const { turn } = this.track.steps[battle.last];
      const button = make("button", turn > 0 && make("span", `Turn ${turn}`), drawTotals(battle));
      button.addEventListener("click", () => this.goTo(battle.last));
      return [battle, button];
    });
    fill(this.part(".battles ol"), this.battleButtons.map(([, button]) => make("li", button)));
    this.part(".battles").hidden = !fought.length;
  }
}
