// Lighting states and their transitions in a picture of the chart.

/** Returns the lit shapes. A state that is folded away is lit through the box that holds it. */
function light(picture, paths, transitions = []) {
  for (const shape of picture.querySelectorAll(".lit")) shape.classList.remove("lit");
  for (const edge of picture.querySelectorAll("[data-transitions]")) {
    const ids = edge.dataset.transitions.split(" ");
    if (transitions.some((id) => ids.includes(id))) edge.classList.add("lit");
  }
  const states = [...picture.querySelectorAll("[data-state]")];
  const lit = paths.map((path) => shapeOfState(states, path)).filter(Boolean);
  for (const shape of lit) shape.classList.add("lit");
  return lit;
}

function shapeOfState(states, path) {
  const named = (name) => states.find(({ dataset }) => dataset.state === name);
  let found = named(path) ?? states.find(({ dataset }) => dataset.inside?.split(" ").includes(path));
  for (const parts = path.split("."); parts.length && !found; parts.pop()) found = named(parts.join("."));
  return found;
}
