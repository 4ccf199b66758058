// The address after `#` says what the page shows, so that Back, Forward and a reload all work.

/**
 * `student` and `pair` open a view. `finding` or `group` says which list it was picked from.
 * @typedef {Partial<Record<"student" | "pair" | "finding" | "group" | "filter" | "show" | "section" | "sort" | "down", string>>} Route
 */

/** @returns {Route} */
function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} changes An empty value removes its key. */
function addressWith(changes) {
  const pairs = Object.entries({ ...currentRoute(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs)}`;
}

/**
 * Changes the page without adding a step to the history.
 * @param {Route} changes
 */
function replaceRoute(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  dispatchEvent(new Event("route"));
}

/**
 * A button that opens a view, which Back closes.
 * @param {string} text
 * @param {Route} view
 */
function viewLink(text, view) {
  const link = button(text, () => {
    history.pushState({ isOpenedHere: true }, "", addressWith({ pair: "", finding: "", group: "", ...view }));
    dispatchEvent(new Event("route"));
  });
  link.className = "link";
  link.dataset.view = viewName(view);
  return link;
}

/** @param {Route} route */
function viewName({ student, pair, finding, group }) {
  return [student, pair, finding, group].join("/");
}

function closeView() {
  if (history.state?.isOpenedHere) {
    history.back();
  } else {
    replaceRoute({ student: "", pair: "", finding: "", group: "" });
  }
}
