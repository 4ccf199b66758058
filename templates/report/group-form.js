// The form that changes the marks and the comments of all who share a finding.

/**
 * Names the finding in the history. Its place in the list changes from run to run.
 * @param {Finding} finding
 */
function findingKey({ part, kind, message }) {
  return JSON.stringify([part, kind, message]);
}

/**
 * What was applied to this finding and not undone, the oldest first.
 * @param {Finding} finding
 */
function appliedSteps(finding) {
  const key = findingKey(finding);
  return markHistory.steps.filter((step) => step.canUndo && step.group?.finding === key);
}

/**
 * The comments that the group was given, the latest first.
 * @param {Finding} finding
 */
function groupComments(finding) {
  return appliedSteps(finding).flatMap((step) => step.group?.comment || []).reverse();
}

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
 * The text takes the place of the group's earlier comment. What was written for this student alone stays.
 * @param {Member} member
 * @param {string} text
 * @param {string[]} earlier
 * @returns {NewValue}
 */
function groupComment(member, text, earlier) {
  const student = CLASS.students[member.student];
  const target = commentTarget(member);
  // With a line break at each end, only whole lines match.
  const old = `\n${currentValue(student, target)}\n`;
  const replaced = [...earlier, text].find((comment) => old.includes(`\n${comment}\n`));
  const value = replaced ? old.replace(`\n${replaced}\n`, () => `\n${text}\n`) : old + text;
  return { student, target, value: value.trim() };
}

/**
 * Points are added to the grader's score, so applying a change twice does not add them twice.
 * @param {Member} member
 * @param {Part} part
 * @param {string} how
 * @param {number} points
 * @returns {NewValue}
 */
function groupScore(member, part, how, points) {
  const student = CLASS.students[member.student];
  const score = how === "add" ? student.automaticParts[part.id] + points : points;
  const value = String(rounded(Math.min(Math.max(score, 0), part.points)));
  return { student, target: { field: part.field }, value };
}

/**
 * What a marker may not expect of these new scores of a part.
 * @param {NewValue[]} scores
 * @param {Part} part
 */
function warningsOf(scores, part) {
  const replaced = scores.filter(({ student, target, value }) => !["", value].includes(currentValue(student, target)));
  const lowered = scores.filter(({ student, value }) => Number(value) < student.automaticParts[part.id]);
  let text = "";
  if (replaced.length > 0) text += ` It replaced ${counted(replaced.length, "earlier mark")}.`;
  if (lowered.length > 0) text += ` It is less than the grader gave ${lowered.length} of them.`;
  return text;
}

/**
 * The button that undoes the last change to the group, if there is one.
 * @param {Finding} finding
 * @param {HTMLOutputElement} outcome
 */
function groupUndoButtons(finding, outcome) {
  const step = appliedSteps(finding).at(-1);
  if (!step) return [];
  const undoButton = element("button", { type: "button", className: "undo" }, `Undo ${describeStep(step)}`);
  undoButton.onclick = (event) => {
    // The second click of a double click would undo the change before this one.
    if (event.detail > 1) return;
    const left = undo(step.id);
    outcome.className = "";
    outcome.textContent = left === 0 ? "Undone." : `Undone, except for ${counted(left, "value")} that changed afterwards.`;
    if (appliedSteps(finding).length > 0) outcome.append(" An earlier change to this group still holds.");
  };
  return [undoButton];
}

/** @param {Finding} finding */
function applyForm(finding) {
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
  const undoPlace = element("span");
  const outcome = element("output");
  // The second click of a double click would wipe the warnings of the first.
  const applyButton = element("button", { onclick: ({ detail }) => detail <= 1 }, `Apply to ${everyone}`);
  const actions = element("p", {}, applyButton, " ", undoPlace, " ", outcome);
  const score = element("p", {}, how, " ", points, ` of ${part.points}`);
  const form = element("form", { className: "apply" }, score, comment.whole, actions);
  let shownComment = "";

  function showHistory() {
    undoPlace.replaceChildren(...groupUndoButtons(finding, outcome));
    outcome.textContent = "";
    const latest = groupComments(finding)[0] ?? "";
    if (latest !== shownComment) comment.box.value = latest;
    shownComment = latest;
  }

  function apply() {
    const { value, error } = readNumber(points.value, { least: how.value === "add" ? -part.points : 0, most: part.points });
    const text = readText(comment.box.value);
    if (error || (value === "" && text === "")) {
      outcome.className = "refusal";
      outcome.textContent = error || "Enter points, a comment or both.";
      return;
    }
    const warnings = editHistory(() => {
      const earlier = groupComments(finding);
      const scores = value === "" ? [] : finding.members.map((member) => groupScore(member, part, how.value, Number(value)));
      const comments = text === "" ? [] : finding.members.map((member) => groupComment(member, text, earlier));
      const found = warningsOf(scores, part);
      addStep([...scores, ...comments], { group: { finding: findingKey(finding), comment: text } });
      return found;
    });
    dispatchEvent(new Event("applied"));
    outcome.className = "";
    outcome.textContent = `Applied to ${everyone}.${warnings}`;
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    apply();
  };
  form.addEventListener("history", showHistory);
  showHistory();
  return form;
}

function refreshGroupForms() {
  for (const form of document.querySelectorAll("form.apply")) form.dispatchEvent(new Event("history"));
}
