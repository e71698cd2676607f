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
  for (const parts = path ? path.split(".") : []; parts.length; parts.pop()) {
    const found = states.filter((state) => state.dataset.state === parts.join("."));
    for (const state of found) state.classList.add("lit");
    if (found.length) return found[0];
  }
  return null;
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
