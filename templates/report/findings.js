// The mistakes and broken rules of the class, and the form that changes the marks of all who share one.

const COMMONEST_FINDINGS = 8;

/** @typedef {{student: Student, target: Target, value: string}} Change */

/**
 * The line of the finding, or else the student's general comment.
 * @param {Member} member
 * @returns {Target}
 */
function commentTarget({ student, spot }) {
  const file = workOf(CLASS.students[student]).files.find(({ name }) => name === spot?.file);
  if (!spot || !file) return { field: "comment" };
  return { ...spot, code: codeAt(file, spot.line) };
}

/**
 * Adds the text to any comment that is there already.
 * @param {Member} member
 * @param {string} text
 * @returns {Change}
 */
function commentChange(member, text) {
  const student = CLASS.students[member.student];
  const target = commentTarget(member);
  const old = currentValue(student, target);
  if (`\n${old}\n`.includes(`\n${text}\n`)) return { student, target, value: old };
  if (text.startsWith(old)) return { student, target, value: text };
  return { student, target, value: `${old}\n${text}` };
}

/**
 * Points are added to the grader's score, so applying a change twice does not add them twice.
 * @param {Member} member
 * @param {Part} part
 * @param {string} how
 * @param {number} points
 * @returns {Change}
 */
function scoreChange(member, part, how, points) {
  const student = CLASS.students[member.student];
  const score = how === "add" ? student.automaticParts[part.id] + points : points;
  const value = String(rounded(Math.min(Math.max(score, 0), part.points)));
  return { student, target: { field: part.field }, value };
}

/**
 * Makes the changes, and returns those that undo them.
 * @param {Change[]} changes
 * @returns {Change[]}
 */
function applyChanges(changes) {
  const undoing = changes.map((change) => ({ ...change, value: currentValue(change.student, change.target) }));
  for (const { student, target, value } of changes) enter(student, target, value);
  storeEntries();
  dispatchEvent(new Event("applied"));
  return undoing;
}

/**
 * What a marker may not expect of these changes of a part's score.
 * @param {Change[]} changes
 * @param {Part} part
 */
function warningsOf(changes, part) {
  const replaced = changes.filter(({ student, target, value }) => !["", value].includes(currentValue(student, target)));
  const lowered = changes.filter(({ student, value }) => Number(value) < student.automaticParts[part.id]);
  let text = "";
  if (replaced.length > 0) text += `It replaced ${counted(replaced.length, "earlier mark")}. `;
  if (lowered.length > 0) text += `It is less than the grader gave ${lowered.length} of them. `;
  return text;
}

/**
 * @param {Finding} finding
 * @param {Member} [model] The form starts with what this student was given.
 */
function applyForm(finding, model) {
  const part = /** @type {Part} */ (CLASS.parts.find(({ id }) => id === finding.part));
  const everyone = counted(finding.members.length, "student");
  const how = element(
    "select",
    { ariaLabel: "How to change the score" },
    element("option", { value: "set" }, "Set this part's score to"),
    element("option", { value: "add" }, "Add to the grader's score for this part"),
  );
  const points = element("input", { ariaLabel: "Points", autocomplete: "off" });
  const comment = commentBox("Comment for each of them", "", () => {});
  const outcome = element("output");
  if (model) {
    const student = CLASS.students[model.student];
    points.value = currentValue(student, { field: part.field });
    if (model.spot) comment.box.value = currentValue(student, commentTarget(model));
  }

  function apply() {
    const { value, error } = readNumber(points.value, { least: how.value === "add" ? -part.points : 0, most: part.points });
    const text = readText(comment.box.value);
    outcome.className = "refusal";
    if (error || (value === "" && text === "")) {
      outcome.textContent = error || "Enter points, a comment or both.";
      return;
    }
    const scores = value === "" ? [] : finding.members.map((member) => scoreChange(member, part, how.value, Number(value)));
    const comments = text === "" ? [] : finding.members.map((member) => commentChange(member, text));
    const warnings = warningsOf(scores, part);
    const undoing = applyChanges([...scores, ...comments]);
    const undo = button("Undo", () => {
      applyChanges(undoing);
      outcome.textContent = "Undone.";
    });
    outcome.className = "";
    outcome.replaceChildren(`Applied to ${everyone}. ${warnings}`, undo);
  }

  const form = element("form", { className: "apply" }, element("p", {}, how, " ", points, ` of ${part.points}`));
  form.append(comment.whole, element("p", {}, element("button", {}, `Apply to ${everyone}`), " ", outcome));
  form.onsubmit = (event) => {
    event.preventDefault();
    apply();
  };
  return form;
}

/**
 * A finding that unfolds. What is inside is made only then.
 * @param {Finding} finding
 * @param {() => Node[]} inside
 */
function findingDetails(finding, inside) {
  const message = finding.kind === "rule" ? `Breaks the rule "${finding.message}".` : finding.message;
  const count = element("b", {}, String(finding.members.length));
  const summary = element("summary", {}, count, " ", element("code", {}, finding.part), " ", message);
  const details = element("details", { className: "finding" }, summary);
  summary.addEventListener("click", () => details.append(...inside()), { once: true });
  return details;
}

/**
 * @param {number[]} places Places in `CLASS.students`.
 */
function inNameOrder(places) {
  return places.map((at) => CLASS.students[at]).sort((a, b) => COLLATOR.compare(nameOf(a), nameOf(b)));
}

/** @param {Finding} finding */
function studentsWith(finding) {
  return inNameOrder(finding.members.map((member) => member.student));
}

/**
 * @param {Student[]} students
 * @param {Route} list
 */
function nameLinks(students, list) {
  const links = students.map((student) => viewLink(nameOf(student), { student: student.id, ...list }));
  return element("p", { className: "names" }, ...links);
}

function drawFindings() {
  const all = CLASS.findings.map((finding, at) =>
    findingDetails(finding, () => [nameLinks(studentsWith(finding), { finding: String(at) }), applyForm(finding)]),
  );
  const rarer = all.splice(COMMONEST_FINDINGS);
  find("#findings").append(...all);
  if (rarer.length > 0) {
    const summary = element("summary", {}, `${rarer.length} rarer`);
    find("#findings").append(element("details", { className: "more" }, summary, ...rarer));
  }
}
