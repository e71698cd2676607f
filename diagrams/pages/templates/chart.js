// The page for a chart: picking a state lights it in the picture and finds its rules.

const ZOOM_STEP = 1.4;
const frame = document.querySelector(".frame");
const picture = frame.querySelector(".picture");
const sections = [...document.querySelectorAll("[data-path]")];
let zoom = 1;

/** The sections of a state, or of all the states inside it. */
function sectionsOf(path) {
  return sections.filter(({ dataset }) => dataset.within.split(" ").includes(path) || dataset.path === path);
}

function pick() {
  const path = address().get("state");
  const picked = path ? sectionsOf(path) : [];
  for (const section of sections) section.classList.toggle("picked", picked.includes(section));
  const ways = picked.length === 1 ? [...picked[0].querySelectorAll("[data-transition]")] : [];
  const lit = light(picture, path, ways.map((way) => way.dataset.transition));
  if (lit) bringIntoSight(frame, lit);
  picked[0]?.scrollIntoView();
}

picture.addEventListener("click", ({ target }) => {
  const state = target.closest("[data-state]")?.dataset.state;
  if (state) location.hash = new URLSearchParams({ state });
});

for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => {
    const by = Number(button.dataset.zoom);
    zoom = by ? Math.min(Math.max(zoom * ZOOM_STEP ** by, 1), 16) : 1;
    picture.style.setProperty("--zoom", zoom);
  });
}

pick();
addEventListener("hashchange", pick);
