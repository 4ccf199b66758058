// Makes and finds elements. Text only ever becomes a text node, so nothing that a person wrote is read as HTML.

/**
 * @param {string} selector
 * @returns {any}
 */
function find(selector) {
  return document.querySelector(selector);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

/**
 * A number and its noun, as in "1 change" or "2 changes".
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}

/**
 * Scrolls only the pane, until the line is near its top.
 * @param {HTMLElement} line
 */
function scrollToLine(line) {
  const file = line.closest("details");
  const pane = line.closest(".pane");
  if (!file || !pane) return;
  file.open = true;
  pane.scrollTop += line.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
}
