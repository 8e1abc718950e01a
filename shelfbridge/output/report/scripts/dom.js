// Building elements. Text only ever becomes a text node or an attribute's value, never markup.

const FOCUSABLE = "a[href], button, input, select";

export const $ = (selector) => document.querySelector(selector);

/** An HTML element: `h("p.quiet", { title }, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return filled(element, rest);
}

export function svg(tag, ...rest) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

function filled(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...nodes(rest));
  return element;
}

/** Empty children are left out, so that `condition && child` may stand among them. */
const nodes = (children) => children.flat(Number.POSITIVE_INFINITY).filter(Boolean);

/** Replaces an element's contents, and keeps the keyboard where it was. */
export function redraw(container, ...children) {
  const key = container.contains(document.activeElement) ? focusKey() : null;
  container.replaceChildren(...nodes(children));
  if (key !== null) refocus(container, key);
}

export function focusKey(element = document.activeElement) {
  return element.matches(FOCUSABLE) ? (element.dataset.key ?? element.textContent) : "";
}

export function refocus(container, key) {
  const twin = [...container.querySelectorAll(FOCUSABLE)].find((e) => focusKey(e) === key);
  (twin ?? container).focus({ preventScroll: true });
}

/** Says something to users of screen readers. */
export function announce(message) {
  $("#status").textContent = message;
}
