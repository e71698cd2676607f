// Lighting a state and its transitions in a picture of the chart.

const MARGIN = 40;

/** A state that the picture folds away is lit through the nearest state around it. */
function light(picture, path, transitions) {
  for (const shape of picture.querySelectorAll(".lit")) shape.classList.remove("lit");
  for (const edge of picture.querySelectorAll("[data-transitions]")) {
    const ids = edge.dataset.transitions.split(" ");
    if (transitions.some((id) => ids.includes(id))) edge.classList.add("lit");
  }
  const states = [...picture.querySelectorAll("[data-state]")];
  const holds = ({ dataset }) => dataset.inside?.split(" ").includes(path);
  let found = states.find(({ dataset }) => dataset.state === path);
  found ??= states.find((state) => state.matches(".node") && holds(state));
  for (const parts = path?.split(".") ?? []; parts.length && !found; parts.pop()) {
    found = states.find(({ dataset }) => dataset.state === parts.join("."));
  }
  found?.classList.add("lit");
  return found;
}

/** Scrolls a box, and never the page, until something inside it is in sight. */
function bringIntoSight(box, inner) {
  const outer = box.getBoundingClientRect();
  const { top, bottom, left, right } = inner.getBoundingClientRect();
  if (top < outer.top + MARGIN || bottom > outer.bottom - MARGIN) {
    box.scrollTop += (top + bottom - outer.top - outer.bottom) / 2;
  }
  if (left < outer.left || right > outer.right) {
    box.scrollLeft += (left + right - outer.left - outer.right) / 2;
  }
}
