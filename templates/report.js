// @ts-check
// A student's text only ever becomes a text node.

/** @typedef {{name: string, code: string, marked: number[]}} Listing */
/** @typedef {{title: string, text: string, files: Listing[]}} Pane */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {HTMLTableElement} */
const table = find("#students");
const rows = [...table.tBodies[0].rows];

/** @type {(tag: string, text?: string) => HTMLElement} */
const element = (tag, text = "") => Object.assign(document.createElement(tag), { textContent: text });

/** @param {HTMLTableCellElement} header */
function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator("en", { numeric: true });
  /** @type {(a: string, b: string) => number} */
  const compare = header.classList.contains("number") ? (a, b) => Number(a || -1) - Number(b || -1) : collator.compare;
  /** @type {(row: HTMLTableRowElement) => string} */
  const cell = (row) => row.cells[header.cellIndex].textContent ?? "";
  table.tBodies[0].append(...rows.sort((a, b) => sign * compare(cell(a), cell(b))));
}

function filter() {
  const wanted = find("#filter").value.trim().toLowerCase();
  for (const row of rows) {
    const [who, concerns] = [row.firstElementChild?.textContent, row.lastElementChild?.textContent];
    row.hidden = !`${who} ${concerns}`.toLowerCase().includes(wanted) || (find("#flagged").checked && !concerns);
  }
  find("#shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

/** @type {(pane: Pane) => HTMLElement} */
function drawPane({ title, text, files }) {
  const section = Object.assign(element("section"), { tabIndex: 0 });
  section.append(element("h3", title), element("pre", text));
  for (const { name, code, marked } of files) {
    const listing = element("pre");
    code.trimEnd().split("\n").forEach((line, at) => {
      listing.appendChild(element("span", line)).classList.toggle("marked", marked.includes(at + 1));
    });
    section.append(element("h4", name), listing);
  }
  return section;
}

/** @param {number} index */
function open(index) {
  /** @type {{title: string, panes: Pane[]}} */
  const view = JSON.parse(document.querySelectorAll(".view")[index].textContent ?? "");
  find("#view-title").textContent = view.title;
  find(".panes").replaceChildren(...view.panes.map(drawPane));
  find("dialog").showModal();
  for (const pane of find(".panes").children) pane.querySelector(".marked")?.scrollIntoView({ block: "center" });
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const header = target.closest("thead th");
  if (target.dataset.view) open(Number(target.dataset.view));
  else if (header instanceof HTMLTableCellElement) sortBy(header);
});
document.addEventListener("input", filter);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((list) => (list.open = true)));
filter();
