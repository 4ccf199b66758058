// The groups and pairs whose code is alike, and the view of a pair.

/** @param {Pair} pair */
function pairTitle(pair) {
  return pair.sides.map((side) => side.name).join(" and ");
}

function drawSimilar() {
  CLASS.groups.forEach((group, at) => {
    find(`#group-${at}`).append(nameLinks(inNameOrder(group.students), { group: String(at) }));
  });
  CLASS.pairs.forEach((pair, at) => {
    const name = element("td", {}, viewLink(pairTitle(pair), { pair: String(at) }));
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

/** @param {Pair} pair */
function drawPair(pair) {
  const advice = "Click a numbered block to see its match. Similar code does not prove copying.";
  find("#view-title").replaceChildren(pairTitle(pair), " ", element("small", {}, advice));
  const panes = pair.sides.map((side) => {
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
