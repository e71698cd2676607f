// Building the page. Text only ever enters as text nodes, so no name is read as markup.

const data = JSON.parse(document.getElementById("data").textContent);

/** `make("p.note", "words", child)`. Children that are null or false are left out. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, ...children);
}

function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...kept);
  return element;
}

function draw(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return fill(shape, ...children);
}

function byId(id) {
  return document.getElementById(id);
}

function fromTemplate(id) {
  return byId(id).content.firstElementChild.cloneNode(true);
}

/** The part of the address after `#`, such as `at=12&seat=north`. */
function address() {
  return new URLSearchParams(location.hash.slice(1));
}
