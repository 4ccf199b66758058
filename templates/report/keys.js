// The keyboard. `page.html` lists the keys for the marker.

/**
 * Keys for a student's view, while no field has the focus.
 * @type {Record<string, () => void>}
 */
const STUDENT_KEYS = {
  j: () => stepStudent(1),
  k: () => stepStudent(-1),
  w: () => find("#marks .write-up")?.click(),
  m: () => find("#marks .mark input").select(),
  c: () => (find(".code .start") ?? find(".code .line"))?.focus(),
};

/**
 * @param {HTMLElement} line
 * @param {1 | -1} step
 */
function stepLine(line, step) {
  const lines = linesIn(find(".pane.code")).filter((other) => other.closest("details")?.open);
  lines[lines.indexOf(line) + step]?.focus();
}

/**
 * What the key does in an open view, if anything.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor({ key, altKey, shiftKey, target }) {
  const focused = /** @type {HTMLElement} */ (target);
  const isTyping = focused.matches("input, textarea, select, .offers button");
  if (key === "Escape") {
    if (isTyping) return () => (focused.closest(".line") ?? find("#view")).focus();
    return leaveView;
  }
  const isPageKey = key === "PageDown" || key === "PageUp";
  if (isPageKey && !focused.closest(".pane")) return () => scrollPanes(key === "PageDown" ? 1 : -1);
  if (!currentRoute().student) return undefined;
  const isArrow = key === "ArrowDown" || key === "ArrowUp";
  const step = key === "ArrowDown" ? 1 : -1;
  if (altKey) return isArrow ? () => stepStudent(step) : undefined;
  if (key === "Enter" && focused.matches("#marks input")) return () => stepStudent(shiftKey ? -1 : 1);
  if (isTyping) return undefined;
  if (focused.matches(".line") && isArrow) return () => stepLine(focused, step);
  if (focused.matches(".line, .lost") && key === "Enter") return () => focused.click();
  return STUDENT_KEYS[key];
}

function leaveView() {
  if (checkFields()) closeView();
}

function setUpKeys() {
  document.addEventListener("keydown", (event) => {
    if (find("#view").hidden || event.ctrlKey || event.metaKey || event.isComposing) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  find("#previous").onclick = () => stepStudent(-1);
  find("#next").onclick = () => stepStudent(1);
  find("#close").onclick = leaveView;
}
