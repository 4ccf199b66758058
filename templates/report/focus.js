// Keeps the keyboard's focus, and the lines under the mouse, where the marker expects them.

/** The part of a pane's height that Page Down moves, so that a few lines stay in sight. */
const PAGE_SHARE = 0.9;

let isMouseDown = false;

function watchMouse() {
  addEventListener("mousedown", ({ button }) => (isMouseDown = button === 0), true);
  for (const end of ["mouseup", "dragend"]) addEventListener(end, () => (isMouseDown = false), true);
}

/**
 * Waits for the end of a click that has begun, however long it takes. A line that moves under the mouse gets no click.
 * @param {() => void} action
 */
function afterClick(action) {
  if (isMouseDown) {
    addEventListener("mouseup", () => setTimeout(action), { once: true });
  } else {
    setTimeout(action);
  }
}

/**
 * Puts the focus on the link to the view that was open, in the list that it was opened from.
 * @param {Route} view
 */
function focusLinkTo(view) {
  const links = [...document.querySelectorAll(`main [data-view="${CSS.escape(viewName(view))}"]`)];
  const shown = links.filter((link) => !link.closest("details:not([open])"));
  const row = find(`#students [data-student="${CSS.escape(view.student ?? "")}"] button`);
  const link = shown.at(-1) ?? row ?? find("#students tbody button") ?? find("#filter");
  // The browser goes back to its own scroll position after Back, so this comes later.
  setTimeout(() => link.scrollIntoView({ block: "nearest" }));
  link.focus({ preventScroll: true });
}

/**
 * Scrolls by a page while no pane has the focus: both sides of a pair, or a student's report and then their code.
 * @param {1 | -1} direction
 */
function scrollPanes(direction) {
  const panes = [...document.querySelectorAll("#panes .pane")];
  for (const pane of direction === 1 ? panes : panes.toReversed()) {
    const before = pane.scrollTop;
    pane.scrollTop += direction * pane.clientHeight * PAGE_SHARE;
    if (pane.scrollTop !== before && currentRoute().student) return;
  }
}
