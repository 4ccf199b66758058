// The groups and pairs whose code is alike, and the view of a pair.

/** @param {Side[]} sides */
function pairTitle(sides) {
  return sides.map((side) => side.name).join(" and ");
}

/**
 * The two sides that the address names: of a similar pair, or of two members of a group.
 * @param {Route} route
 * @returns {Side[] | undefined}
 */
function sidesFor(route) {
  if (route.group) return CLASS.groups[Number(route.group)]?.comparisons[Number(route.pair)];
  return CLASS.pairs[Number(route.pair)]?.sides;
}

/**
 * @param {Group} group
 * @param {number} at Its place in `CLASS.groups`.
 */
function comparisonLinks(group, at) {
  const links = group.comparisons.map((sides, pair) => viewLink(sides[1].name, { group: String(at), pair: String(pair) }));
  return element("p", { className: "names comparisons" }, `See the code that ${group.comparisons[0][0].name} shares with:`, ...links);
}

function drawSimilar() {
  CLASS.groups.forEach((group, at) => {
    find(`#group-${at}`).append(nameLinks(inNameOrder(group.students), { group: String(at) }));
    if (group.comparisons.length > 0) find(`#group-${at}`).append(comparisonLinks(group, at));
  });
  CLASS.pairs.forEach((pair, at) => {
    const name = element("td", {}, viewLink(pairTitle(pair.sides), { pair: String(at) }));
    const numbers = [`${pair.percent}%`, String(pair.runs)].map((text) => element("td", { className: "number" }, text));
    find("#pairs tbody").append(element("tr", {}, name, ...numbers));
  });
}

/**
 * Brings a shared block into view in this pane, and outlines it.
 * @param {HTMLElement} pane
 * @param {string} block
 * @param {boolean} scrolls
 */
function showBlock(pane, block, scrolls) {
  const lines = linesIn(pane);
  for (const line of lines) line.classList.toggle("chosen", line.dataset.block === block);
  const first = lines.find((line) => line.dataset.block === block);
  if (first && scrolls) scrollToLine(first);
}

/** @param {Side[]} sides */
function drawPair(sides) {
  const advice = "Click a numbered block to see its match. Similar code does not prove copying.";
  find("#view-title").replaceChildren(pairTitle(sides), " ", element("small", {}, advice));
  const panes = sides.map((side) => {
    const owner = element("h3", { className: "owner" }, side.name);
    return element("section", { className: "pane", tabIndex: 0 }, owner, ...workOf(side).files.map(drawFile));
  });
  find("#panes").replaceChildren(...panes);
  for (const pane of panes) {
    showBlock(pane, "1", true);
    pane.onclick = ({ target }) => {
      const block = /** @type {HTMLElement} */ (target).closest("[data-block]")?.getAttribute("data-block");
      if (!block) return;
      for (const each of panes) showBlock(each, block, each !== pane);
    };
  }
}
