// The view of one student: their marks, the grader's report and their code.

/**
 * The students that Next and Previous go through. It is fixed while the view is open, so that marking a student
 * does not take them out of it.
 * @type {Student[]}
 */
let queue = [];

/** @param {Route} route */
function queueFor(route) {
  const finding = CLASS.findings[Number(route.finding)];
  if (finding) return studentsWith(finding);
  const group = CLASS.groups[Number(route.group)];
  if (group) return inNameOrder(group.students);
  return listedStudents(route);
}

/**
 * @param {Student} student
 * @param {string} field
 * @param {Limits} limits
 * @param {(Node | string)[]} help
 */
function markRow(student, field, limits, ...help) {
  const { input, message } = numberField(student, field, limits);
  const label = element("label", { htmlFor: input.id }, ...field.split(/(?<=_)/).flatMap((word) => [word, element("wbr")]));
  if (field !== "adjust" && field !== "override") input.placeholder = String(scoreUnder(student, { field }) ?? "");
  return element("div", { className: "mark" }, label, input, element("small", {}, ...help), message);
}

/**
 * @param {Student} student
 * @param {Part} part
 */
function partRow(student, part) {
  const help = [`of ${part.points}${part.isExtra ? ", extra" : ""} `];
  const limits = { least: 0, most: part.points };
  if (!part.isManual) return markRow(student, part.field, limits, ...help);
  const link = writeUpLink(student, part, `open ${student.writeUps[part.id]}`);
  return markRow(student, part.field, limits, ...help, link ?? "(not handed in)");
}

/**
 * The box that releases a held row, as `ok` under `recheck` does in the sheet.
 * @param {Student} student
 */
function recheckBox(student) {
  const target = { field: RECHECK };
  const box = element("input", { type: "checkbox", id: "recheck", checked: currentValue(student, target) !== "" });
  box.onchange = () => enter({ student, target, value: box.checked ? "ok" : "" }, randomId());
  return element("label", { className: "recheck" }, box, " I have looked, and this row is right. Release it.");
}

/** @param {Student} student */
function marksForm(student) {
  const form = element("div", { id: "marks" });
  if (student.needsRecheck || storedValue(student, { field: RECHECK })) form.append(recheckBox(student));
  // Without graded work there is no score to change, and only an override gives one.
  if (student.deducted !== null) {
    const rowsOf = (/** @type {Part[]} */ parts) => parts.map((part) => partRow(student, part));
    form.append(...rowsOf(CLASS.parts.filter((part) => part.isManual)));
    form.append(element("div", { className: "automatic" }, ...rowsOf(CLASS.parts.filter((part) => !part.isManual))));
    form.append(markRow(student, "adjust", { least: -CLASS.most, most: CLASS.most }, "adds or subtracts points"));
  }
  form.append(markRow(student, "override", { least: 0, most: CLASS.most }, `replaces the total; ${EXCUSED} excuses`));
  const target = { field: "comment" };
  const comment = commentBox("Comment for the student", currentValue(student, target), (value, visit) => {
    enter({ student, target, value }, visit);
  });
  comment.box.name = "comment";
  form.append(comment.whole);
  return form;
}

/** @param {Student} student */
function drawTotal(student) {
  const total = find("#total");
  if (!total) return;
  total.textContent = student.score === null ? "No grade" : `${student.score} of ${CLASS.max}, ${student.status}`;
  if (student.status === "excused") total.textContent = "Excused";
  if (hasNewScore(student)) total.append(" ", element("span", { className: "entered" }, `→ ${newTotal(student)}`));
}

/**
 * @param {Finding | undefined} finding
 * @param {Student} student
 */
function memberOf(finding, student) {
  return finding?.members.find((member) => CLASS.students[member.student] === student);
}

/**
 * @param {Student} student
 * @param {Work} work
 */
function resultPane(student, work) {
  const pane = element("section", { className: "pane result", ariaLabel: "Marks and result" }, element("h3", { id: "total" }));
  if (student.attention) pane.append(element("p", { className: "attention-note" }, student.attention));
  pane.append(marksForm(student));
  const findings = CLASS.findings.filter((finding) => memberOf(finding, student));
  if (findings.length > 0) {
    const summary = element("summary", {}, `Change it for all with the same mistake (${findings.length})`);
    const forms = findings.map((finding) => findingDetails(finding, () => [applyForm(finding)]));
    pane.append(element("details", { className: "shared-findings" }, summary, ...forms));
  }
  pane.append(element("h3", {}, "The grader's report"), element("pre", {}, `${student.verdict}\n${work.report}`));
  return pane;
}

/**
 * @param {Student} student
 * @param {Route} route
 */
function drawStudent(student, route) {
  if (!queue.includes(student)) queue = queueFor(route);
  if (!queue.includes(student)) queue = [student, ...queue];
  const at = queue.indexOf(student);
  find("#place").textContent = `${at + 1} of ${queue.length}`;
  find("#previous").disabled = at === 0;
  find("#next").disabled = at === queue.length - 1;

  const details = [student.name && student.id, student.section && `section ${student.section}`].filter(Boolean);
  find("#view-title").replaceChildren(nameOf(student), " ", element("small", {}, details.join(", ")));
  const work = workOf(student);
  const code = codePane(student, work);
  find("#panes").replaceChildren(resultPane(student, work), code);
  drawTotal(student);

  const spot = memberOf(CLASS.findings[Number(route.finding)], student)?.spot ?? work.start;
  const start = lineAt(code, spot) ?? linesIn(code)[0];
  if (!start) return;
  start.tabIndex = 0;
  start.classList.add("start");
  if (spot) scrollToLine(start);
}

/**
 * Shows marks and comments that were changed from outside their fields.
 * @param {Student} student
 */
function refreshStudent(student) {
  find("#marks").replaceWith(marksForm(student));
  const old = find(".pane.code");
  const scrolled = old.scrollTop;
  const code = codePane(student, workOf(student));
  old.replaceWith(code);
  code.scrollTop = scrolled;
}

/** Whether every field has a value that it takes. If not, the first that does not gets the focus. */
function checkFields() {
  const refused = find("#marks input:invalid");
  refused?.focus();
  return !refused;
}

/**
 * Goes to the next or the previous student, and keeps the focus in the same field.
 * @param {1 | -1} step
 */
function stepStudent(step) {
  const at = queue.findIndex((student) => student.id === currentRoute().student);
  const next = queue[at + step];
  if (!checkFields() || at < 0 || !next) return;
  const field = document.activeElement?.getAttribute("name");
  replaceRoute({ student: next.id });
  const input = field && find(`#marks [name="${CSS.escape(field)}"]`);
  if (!input) return;
  input.focus();
  if (input instanceof HTMLInputElement) input.select();
}
