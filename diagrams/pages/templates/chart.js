// The page for a chart: picking a state lights it in the picture and finds its rules.

const frame = document.querySelector(".frame");
const sections = [...document.querySelectorAll("[data-path]")];
const opener = byId("open-all");
const pictures = [frame.firstElementChild, opener && fromTemplate("opened")];
const lens = new Lens(frame, document.querySelector(".drawing h2"), 1);
lens.zoomTo(Math.min(Math.max(frame.clientWidth / lens.svg.viewBox.baseVal.width, 0.9), 1.4));

/** The sections of a state, or of all the states inside it. */
function sectionsOf(path) {
  return sections.filter(({ dataset }) => dataset.path === path || dataset.within.split(" ").includes(path));
}

function pick() {
  const path = address().get("state");
  const picked = path ? sectionsOf(path) : [];
  for (const section of sections) section.classList.toggle("picked", picked.includes(section));
  const ways = picked.length === 1 ? [...picked[0].querySelectorAll("[data-transition]")] : [];
  lens.follow(light(frame, path ? [path] : [], ways.map((way) => way.dataset.transition)));
  picked[0]?.scrollIntoView();
}

function unfold(isOpen) {
  fill(frame, pictures[Number(isOpen)]);
  opener.setAttribute("aria-pressed", isOpen);
  lens.lit = [];
  lens.zoomTo(lens.scale);
  pick();
}

frame.addEventListener("click", ({ target }) => {
  const state = target.closest("[data-state]")?.dataset.state;
  if (!state) return;
  location.hash = new URLSearchParams({ state });
  const isFolded = target.closest(".node") && [...(pictures[1]?.querySelectorAll(".cluster") ?? [])].some(({ dataset }) => dataset.state === state);
  if (isFolded) unfold(true);
});
opener?.addEventListener("click", () => unfold(frame.firstElementChild === pictures[0]));

pick();
addEventListener("hashchange", pick);
