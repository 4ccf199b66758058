// The table of students, with its order and its filters.

/**
 * @typedef {object} Column
 * @property {string} id
 * @property {string} title
 * @property {boolean} [isNumber]
 * @property {(student: Student) => string | number} key What it is sorted by. `Infinity` comes last in both directions.
 * @property {(student: Student) => HTMLTableCellElement} cell
 */

/** Write-ups that get a link. A web page would run the student's script, which could reach the stored entries. */
const PASSIVE_DOCUMENT = /\.(pdf|docx?|odt|rtf|pages|md|txt|tex|png|jpe?g)$/i;
const COLLATOR = new Intl.Collator("en", { numeric: true });
const SECTIONS = [...new Set(CLASS.students.map((student) => student.section))].filter(Boolean).sort(COLLATOR.compare);

/** @type {Record<string, (student: Student) => boolean>} */
const SHOW = {
  unmarked: needsMark,
  waiting: (student) => student.status === "waits for marks",
  attention: (student) => student.attention !== "",
  held: (student) => student.needsRecheck,
};
const CONCERNS = [...new Set(CLASS.students.flatMap((student) => student.concerns))].sort(COLLATOR.compare);

/**
 * Whom a choice under "Show" lets through.
 * @param {string} show
 * @returns {(student: Student) => boolean}
 */
function shownBy(show) {
  if (show === "changed") {
    const changed = new Set(allEntries().map((entry) => entry.student));
    return (student) => changed.has(student.id);
  }
  if (CONCERNS.includes(show)) return (student) => student.concerns.includes(show);
  return SHOW[show] ?? (() => true);
}

/** @param {Student} student */
function nameCell(student) {
  const cell = element("th", { scope: "row" }, viewLink(nameOf(student), { student: student.id }));
  if (nameOf(student) !== student.id) cell.append(" ", element("small", {}, student.id));
  return cell;
}

/** @param {Student} student */
function scoreCell(student) {
  const score = student.status === "excused" ? EXCUSED : String(student.score ?? "");
  const cell = element("td", { className: "number score" }, element("b", {}, score));
  if (student.explanation) cell.append(element("small", {}, student.explanation));
  if (hasNewScore(student)) cell.append(element("small", { className: "entered" }, `→ ${newTotal(student)}`));
  return cell;
}

/**
 * @param {Student} student
 * @param {Part} part
 */
function partCell(student, part) {
  const score = partScore(student, part);
  const cell = element("td", { className: "number" }, String(score ?? ""));
  cell.classList.toggle("short", !part.isExtra && score !== undefined && score < part.points);
  cell.classList.toggle("entered", liveEntry(student, { field: part.field }) !== undefined);
  const link = writeUpLink(student, part, "open");
  if (link) cell.prepend(link, " ");
  return cell;
}

/**
 * @param {Student} student
 * @param {Part} part
 * @param {string} text
 */
function writeUpLink(student, part, text) {
  if (!Object.hasOwn(student.writeUps, part.id)) return undefined;
  const path = ["students", student.id, ...student.writeUps[part.id].split("/")];
  if (!PASSIVE_DOCUMENT.test(student.writeUps[part.id])) return element("small", {}, path.join("/"));
  const href = path.map(encodeURIComponent).join("/");
  return element("a", { href, target: "_blank", rel: "noopener", className: "write-up" }, text);
}

/**
 * @param {"section" | "status" | "attention"} id
 * @param {string} title
 * @returns {Column}
 */
function textColumn(id, title) {
  return { id, title, key: (student) => student[id], cell: (student) => element("td", { className: id }, student[id]) };
}

/**
 * @param {Part} part
 * @returns {Column}
 */
function partColumn(part) {
  return {
    id: `part-${part.id}`,
    title: part.id.replaceAll("_", " "),
    isNumber: true,
    key: (student) => partScore(student, part) ?? -1,
    cell: (student) => partCell(student, part),
  };
}

/** @type {Column[]} */
const COLUMNS = [
  { id: "student", title: "student", key: nameOf, cell: nameCell },
  ...(SECTIONS.length > 0 ? [textColumn("section", "section")] : []),
  { id: "score", title: "score", isNumber: true, key: (student) => currentScore(student) ?? Infinity, cell: scoreCell },
  textColumn("status", "status"),
  ...CLASS.parts.map(partColumn),
  textColumn("attention", "needs a look"),
];

/** @param {Route} route */
function sortColumn(route) {
  return COLUMNS.find((column) => column.id === route.sort) ?? COLUMNS[0];
}

/**
 * The students that the filters let through, in the table's order.
 * @param {Route} route
 */
function listedStudents(route) {
  const isShown = shownBy(route.show ?? "");
  const listed = CLASS.students.filter((student) => {
    if (route.section && student.section !== route.section) return false;
    return isShown(student) && matches(route.filter ?? "", `${student.name} ${student.id}`);
  });
  const { key, isNumber } = sortColumn(route);
  const sign = route.down ? -1 : 1;
  return listed.sort((a, b) => {
    const [first, second] = [key(a), key(b)];
    const order = isNumber ? Number(first) - Number(second) : COLLATOR.compare(String(first), String(second));
    const withoutScoreLast = Number(first === Infinity) - Number(second === Infinity);
    return withoutScoreLast || sign * order || COLLATOR.compare(nameOf(a), nameOf(b));
  });
}

/** @param {Column} column */
function heading(column) {
  const sort = button(column.title, () => {
    const route = currentRoute();
    const turnsDown = sortColumn(route) === column && !route.down;
    replaceRoute({ sort: column.id, down: turnsDown ? "yes" : "" });
  });
  // Chromium prints a button only on the first page of a table.
  const printed = element("span", { className: "printed" }, column.title);
  return element("th", { scope: "col", className: column.isNumber ? "number" : "" }, sort, printed);
}

/**
 * Says how much of the class is listed, and why. It is printed too.
 * @param {Route} route
 * @param {number} count
 */
function caption(route, count) {
  const filters = [];
  if (route.filter) filters.push(`matching "${route.filter}"`);
  if (route.section) filters.push(`section ${route.section}`);
  if (route.show) filters.push(find("#show").selectedOptions[0]?.text);
  if (filters.length === 0) return counted(count, "student");
  return `${count} of ${CLASS.students.length} students: ${filters.join(", ")}`;
}

/** @param {Route} route */
function drawTable(route) {
  find("#filter").value = route.filter ?? "";
  find("#show").value = route.show ?? "";
  find("#section").value = route.section ?? "";
  COLUMNS.forEach((column, at) => {
    const direction = route.down ? "descending" : "ascending";
    find("#students thead tr").cells[at].ariaSort = column === sortColumn(route) ? direction : null;
  });
  const rows = listedStudents(route).map((student) => {
    const row = element("tr", {}, ...COLUMNS.map((column) => column.cell(student)));
    row.dataset.student = student.id;
    return row;
  });
  find("#students tbody").replaceChildren(...rows);
  find("#shown").textContent = caption(route, rows.length);
}

function setUpTable() {
  find("#students thead tr").append(...COLUMNS.map(heading));
  find("#concerns").append(...CONCERNS.map((concern) => element("option", { value: concern }, concern)));
  find("#concerns").hidden = CONCERNS.length === 0;
  find("#section").append(...SECTIONS.map((section) => element("option", { value: section }, section)));
  find("#section").parentElement.hidden = SECTIONS.length === 0;
  for (const key of ["filter", "show", "section"]) {
    const control = find(`#${key}`);
    control.oninput = () => replaceRoute({ [key]: control.value });
  }
}
