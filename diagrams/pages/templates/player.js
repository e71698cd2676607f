// Stepping: the buttons, the keys, the slider, the seats and the link to a moment.

const AUTOPLAY_PAUSE = 900;
// Browsers refuse a page that rewrites its address too often.
const REWRITES = { most: 80, within: 10_000 };

class Player {
  constructor() {
    this.showing = null;
    this.rewrites = [];
    byId("player").addEventListener("click", ({ target }) => {
      const button = target.closest("[data-go]");
      if (button) this.step(button.dataset.go, Number(button.dataset.by));
    });
    byId("slider").addEventListener("input", ({ target }) => this.goTo(target.valueAsNumber));
    byId("autoplay").addEventListener("click", () => this.toggleAutoplay());
    byId("link").addEventListener("click", (click) => this.copyLink(click));
    byId("closer").addEventListener("click", ({ target }) => target.close?.());
    document.addEventListener("keydown", (press) => this.press(press));
  }

  /** Shows the moment that the address names, or else the one that `opening` picks. */
  open(showing, { keep = {}, opening = () => this.view.fork ?? (showing.trouble ? this.last : 0) } = {}) {
    Object.assign(this, { showing, keep });
    this.pause();
    clearTimeout(this.pending);
    byId("closer").close();
    byId("player").hidden = false;
    byId("player").classList.toggle("pair", showing.games.length > 1);
    byId("about").textContent = showing.games.length > 1 ? "" : showing.games[0].about.join(" · ");
    this.listSeats();
    const asked = address();
    const view = this.viewOf(asked.get("seat"));
    this.lay(view ?? showing.views[0]);
    this.anchor = null;
    const numbered = (_, moment) => this.numberOf(moment) <= Number(asked.get("at"));
    const moment = /^\d+$/.test(asked.get("at")) ? this.moments.findLastIndex(numbered) : opening();
    if (view) this.show(moment);
    else this.refuse(asked.get("seat"), moment);
  }

  /** A page that was made for one seat has no other view, whatever its address says. */
  viewOf(seat) {
    const { views } = this.showing;
    if (seat === null || views.length === 1) return views[0];
    return views.find((view) => view.seat && view.seat.toLowerCase() === seat.trim().toLowerCase());
  }

  /** A link that was meant for one seat shows nothing, rather than every hand. */
  refuse(seat, moment) {
    this.moment = moment;
    this.isRefused = true;
    fill(byId("boards"));
    for (const button of this.seatButtons) button.setAttribute("aria-pressed", false);
    byId("refusal").textContent = `This link is for “${seat}”, which is not a seat in this game. Pick your seat above.`;
    byId("player").classList.add("refused");
  }

  close() {
    this.showing = null;
    this.pause();
    clearTimeout(this.pending);
    byId("closer").close();
    byId("player").hidden = true;
  }

  listSeats() {
    const { views } = this.showing;
    this.seatButtons = views.map((view) => {
      const button = make("button", view.title);
      button.addEventListener("click", () => this.sit(view));
      return button;
    });
    const only = views.length === 1 && views[0].seat;
    const notice = make("span.only", `As ${views[0].title} saw it`);
    fill(byId("seats"), only ? notice : [make("span.quiet", "Seen by"), ...this.seatButtons]);
  }

  /** Lays out the boards for one seat's view. */
  lay(view) {
    const { games, views } = this.showing;
    Object.assign(this, { view, isRefused: false });
    byId("player").classList.remove("refused");
    this.tracks = view.tracks.map((track) => new Track(track));
    this.moments = timeline(this.tracks, view.fork);
    this.boards = games.map((game, index) => {
      const goTo = (step) => this.goTo(this.moments.findIndex((now) => now[index] >= step));
      return new Board(game, this.tracks[index], this.tracks[1 - index], this.showing.labels[index], goTo);
    });
    this.stops = {
      decision: this.momentsOf((track) => [...track.moves, ...track.fought.map((battle) => battle.last)]),
      turn: this.momentsOf((track) => track.turns),
      battle: this.momentsOf((track) => track.fought.map((battle) => battle.last)),
      told: this.momentsOf((track) => track.told(0, track.last).map((line) => line.at)),
    };
    const result = games.length > 1 && changedResult(this.tracks);
    this.result = result && this.moments.findIndex((now) => now.every((at, game) => at >= result[game]));
    fill(byId("boards"), this.boards.map((board) => board.element));
    this.seatButtons.forEach((button, at) => button.setAttribute("aria-pressed", views[at] === view));
    for (const unit of ["decision", "battle", "turn"]) {
      document.querySelector(`[data-unit=${unit}]`).hidden = !this.stops[unit].length;
    }
    byId("slider").max = this.last;
    document.querySelector("[data-go=fork]").hidden = view.fork === null;
    document.querySelector("[data-go=result]").hidden = !this.result;
  }

  get last() {
    return this.moments.length - 1;
  }

  /** The moments at which any game reaches one of the steps that `steps` lists for it. */
  momentsOf(steps) {
    const wanted = this.tracks.map((track) => new Set(steps(track)));
    const reached = (now, moment) =>
      now.some((at, game) => wanted[game].has(at) && at !== this.moments[moment - 1]?.[game]);
    return this.moments.flatMap((now, moment) => (reached(now, moment) ? [moment] : []));
  }

  /** One game's moments go by the numbers in its file. */
  numberOf(moment) {
    return this.tracks.length > 1 ? moment : this.tracks[0].number(moment);
  }

  seqsAt(moment) {
    return this.moments[moment].map((at, game) => this.tracks[game].steps[at].seq);
  }

  /** Changes seat and keeps the moment. The anchor lets a reader go round the seats and back. */
  sit(view) {
    const anchor = (this.anchor ??= this.seqsAt(this.moment));
    this.lay(view);
    const known = (_, moment) => this.seqsAt(moment).every((seq, game) => seq <= anchor[game]);
    this.show(this.moments.findLastIndex(known));
    this.rewriteAddress();
  }

  step(unit, by) {
    const { moment, last } = this;
    if (unit === "start") this.goTo(0);
    else if (unit === "end") this.goTo(last);
    else if (unit === "fork") this.goTo(this.view.fork ?? moment);
    else if (unit === "result") this.goTo(this.result || moment);
    else if (unit === "event") this.goTo(moment + by);
    else if (!this.stops[unit].length) return;
    else if (by > 0) this.goTo(this.stops[unit].find((stop) => stop > moment) ?? last);
    else this.goTo(this.stops[unit].findLast((stop) => stop < moment) ?? 0);
  }

  press(press) {
    if (!this.showing || this.isRefused || byId("closer").open) return;
    if (press.ctrlKey || press.altKey || press.metaKey) return;
    const { views } = this.showing;
    const by = press.shiftKey ? -1 : 1;
    const unit = press.shiftKey ? "decision" : "event";
    const action = new Map([
      ["arrowleft", () => this.step(unit, -1)],
      ["arrowright", () => this.step(unit, 1)],
      ["pageup", () => this.step("turn", -1)],
      ["pagedown", () => this.step("turn", 1)],
      ["home", () => this.step("start")],
      ["end", () => this.step("end")],
      ["b", () => this.step("battle", by)],
      ["f", () => this.step("fork")],
      ["r", () => this.step("result")],
      ["p", () => this.toggleAutoplay()],
      ["s", () => this.sit(views.at((views.indexOf(this.view) + by) % views.length))],
    ]).get(press.key.toLowerCase());
    if (!action) return;
    press.preventDefault();
    action();
  }

  toggleAutoplay() {
    if (this.timer) return this.pause();
    if (this.moment === this.last) this.goTo(0);
    const onward = () => {
      this.step("told", 1);
      if (this.moment === this.last) return;
      this.timer = setTimeout(onward, AUTOPLAY_PAUSE);
      this.showAutoplay();
    };
    onward();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.showAutoplay();
  }

  showAutoplay() {
    byId("autoplay").textContent = this.timer ? "Pause" : "Play";
  }

  goTo(moment) {
    this.pause();
    this.anchor = null;
    this.show(moment);
    this.rewriteAddress();
  }

  show(moment) {
    this.moment = Math.min(Math.max(moment, 0), this.last);
    const now = this.moments[this.moment];
    const { labels } = this.showing;
    const trouble = !this.view.seat && this.moment === this.last ? this.showing.trouble : null;
    const turn = Math.max(...this.tracks.map((track, game) => track.steps[now[game]].turn));
    const position = `${turn ? `Turn ${turn} · ` : ""}${this.numberOf(this.moment)} of ${this.numberOf(this.last)}`;
    byId("position").textContent = position;
    byId("slider").value = this.moment;
    byId("slider").setAttribute("aria-valuetext", position);
    Object.assign(byId("link"), { href: this.link(), textContent: "Link" });
    const said = this.tracks.map((track, game) => track.headline(now[game]));
    const headline = (track, game) =>
      make(
        "p",
        now.length > 1 && make("b", labels[game]),
        trouble?.heading ?? withChanges(said[game], now.length > 1 && [said[1 - game]]),
        track.comments[now[game]] && make("q.comment", track.comments[now[game]]),
      );
    fill(byId("headlines"), this.tracks.map(headline));
    byId("fork").firstElementChild.textContent = this.forkWords();
    byId("player").classList.toggle("at-fork", this.moment === this.view.fork);
    this.boards.forEach((board, game) => {
      const other = now.length > 1 ? { track: this.tracks[1 - game], at: now[1 - game] } : null;
      board.show(now[game], other, trouble);
    });
  }

  forkWords() {
    const { fork } = this.view;
    if (fork === null) return "Every event is the same in both games.";
    const number = this.tracks[0].number(fork);
    if (this.moment < fork) return `The games are the same until event ${number}.`;
    const isOver = (track, game) => track.last < this.last && this.moments[this.moment - 1][game] === track.last;
    const over = this.tracks.findIndex(isOver);
    const stopped = over < 0 ? "" : ` “${this.showing.labels[over]}” has stopped, and the other goes on.`;
    if (this.moment > fork) return `The games parted at event ${number}.${stopped}`;
    return `This is the first difference: event ${number}.${stopped}`;
  }

  link() {
    const seat = this.view.seat && { seat: this.view.seat };
    return `#${new URLSearchParams({ ...this.keep, ...seat, at: this.numberOf(this.moment) })}`;
  }

  rewriteAddress() {
    clearTimeout(this.pending);
    const now = performance.now();
    this.rewrites = this.rewrites.filter((time) => now - time < REWRITES.within);
    if (this.rewrites.length < REWRITES.most) {
      this.rewrites.push(now);
      history.replaceState(null, "", this.link());
    } else {
      this.pending = setTimeout(() => history.replaceState(null, "", this.link()), 500);
    }
  }

  async copyLink(click) {
    click.preventDefault();
    history.replaceState(null, "", this.link());
    try {
      await navigator.clipboard.writeText(location.href);
      byId("link").textContent = "Copied";
    } catch {
      lookCloser("A link to this moment", make("p.address", location.href));
    }
  }
}
