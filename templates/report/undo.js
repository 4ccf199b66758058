// Takes a step of the history back. That is a new step, which is saved like any other.

/**
 * The values that take the step back. What was changed after it, here or in the grader, is left alone.
 * @param {Step} step
 * @returns {NewValue[]}
 */
function valuesBefore(step) {
  const later = markHistory.steps.slice(markHistory.steps.indexOf(step) + 1).filter(({ canUndo }) => canUndo);
  const changedLater = new Set(later.flatMap(({ changes }) => changes.map(keyOf)));
  const values = [];
  for (const change of step.changes) {
    const student = STUDENTS_BY_ID.get(change.student);
    if (student?.submission !== change.submission || changedLater.has(keyOf(change))) continue;
    if (change.before === change.value || currentValue(student, change.target) !== change.value) continue;
    values.push({ student, target: change.target, value: change.before });
  }
  return values;
}

/** The last step that has something to take back. */
function lastStepToUndo() {
  return markHistory.steps.findLast((step) => step.canUndo && valuesBefore(step).length > 0);
}

/**
 * Takes the step back, and returns how many of its changes had to be left.
 * @param {string} id
 */
function undo(id) {
  const left = editHistory(() => {
    const step = markHistory.steps.find((each) => each.id === id);
    if (!step?.canUndo) return 0;
    const values = valuesBefore(step);
    addStep(values, { canUndo: false });
    step.canUndo = false;
    return step.changes.length - values.length;
  });
  dispatchEvent(new Event("applied"));
  return left;
}

/** @param {Target} target */
function placeOf(target) {
  return "field" in target ? target.field : `${target.file}, line ${target.line}`;
}

/** @param {Step} step */
function describeStep({ changes, group }) {
  if (group) return `a change to ${counted(new Set(changes.map(({ student }) => student)).size, "student")}`;
  const student = STUDENTS_BY_ID.get(changes[0].student);
  return `${student ? nameOf(student) : changes[0].student}, ${placeOf(changes[0].target)}`;
}

function drawUndoButton() {
  const step = lastStepToUndo();
  const undoButton = find("#undo");
  undoButton.disabled = !step;
  undoButton.textContent = step ? `Undo: ${describeStep(step)}` : "Undo";
  undoButton.onclick = () => step && undo(step.id);
}
