// The mistakes and broken rules of the class.

const COMMONEST_FINDINGS = 8;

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
