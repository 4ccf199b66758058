// The marker's entries, read from the history and held against the grader's data, and how new ones are made.
// An entry is the last pending change to one field or line.

/** @typedef {{student: Student, target: Target, value: string}} NewValue */

/** The field in which `ok` releases a held row. */
const RECHECK = "recheck";

/**
 * @param {Student} student
 * @param {Target} target
 */
function keyFor(student, target) {
  return keyOf({ student: student.id, submission: student.submission, target });
}

/**
 * What the grader had when it wrote the page.
 * @param {Student} student
 * @param {Target} target
 * @returns {string}
 */
function storedValue(student, target) {
  if (!("field" in target)) {
    return student.comments.find(({ file, line }) => file === target.file && line === target.line)?.text ?? "";
  }
  if (target.field === RECHECK) return takenRecheck(student);
  return Object.hasOwn(student.stored, target.field) ? student.stored[target.field] : "";
}

/**
 * The grader keeps only the effect of an `ok`, so the history has to tell that one was given.
 * @param {Student} student
 */
function takenRecheck(student) {
  if (student.needsRecheck) return "";
  const key = keyFor(student, { field: RECHECK });
  const taken = allChanges().filter((change) => !change.isPending && change.save !== null);
  return taken.findLast((change) => change.student === student.id && keyOf(change) === key)?.value ?? "";
}

/**
 * The values that saved files have for this key, and that no run is known to have taken in. The oldest is first.
 * @param {string} key
 */
function savedValues(key) {
  return (pendingChanges.get(key) ?? []).filter(({ save }) => save !== null).map(({ value }) => value);
}

/**
 * Whether the grader needs to hear of the change. A value in a saved file has to be taken back in the next file.
 * @param {Change} change
 */
function isNews(change) {
  if (savedValues(keyOf(change)).length > 0) return true;
  if (change.seen.every((value) => value === change.value)) return false;
  const student = STUDENTS_BY_ID.get(change.student);
  return !student || storedValue(student, change.target) !== change.value;
}

/** @param {string} key */
function entryAt(key) {
  const last = pendingChanges.get(key)?.at(-1);
  return last && isNews(last) ? last : undefined;
}

function allEntries() {
  return [...pendingChanges.keys()].flatMap((key) => entryAt(key) ?? []);
}

/**
 * Why the entry does not count until the marker has looked at it again. Empty if it counts.
 * @param {Change} entry
 */
function whyHeld(entry) {
  const student = STUDENTS_BY_ID.get(entry.student);
  if (!student) return "this student is no longer in the class";
  if (student.submission !== entry.submission) return "the work has changed since";
  const stored = storedValue(student, entry.target);
  if (stored !== entry.value && !entry.seen.includes(stored)) return `the grader now has "${stored}"`;
  return "";
}

/** The entries that count, and go into the file. */
function liveEntries() {
  return allEntries().filter((entry) => !whyHeld(entry));
}

/**
 * @param {Student} student
 * @param {Target} target
 */
function liveEntry(student, target) {
  const entry = entryAt(keyFor(student, target));
  return entry && !whyHeld(entry) ? entry : undefined;
}

/** @param {Change} entry */
function isSaved(entry) {
  return savedValues(keyOf(entry)).at(-1) === entry.value;
}

/**
 * This marker's value, or else the grader's.
 * @param {Student} student
 * @param {Target} target
 */
function currentValue(student, target) {
  return liveEntry(student, target)?.value ?? storedValue(student, target);
}

/**
 * The grader's score that an entry replaces or adjusts, if it does.
 * @param {Student} student
 * @param {Target} target
 */
function scoreUnder(student, target) {
  if (!("field" in target)) return null;
  if (["override", "adjust"].includes(target.field)) return student.automatic;
  const part = CLASS.parts.find(({ field }) => field === target.field);
  return (part && student.automaticParts[part.id]) ?? null;
}

/**
 * @param {NewValue} newValue
 * @returns {Change}
 */
function changeTo({ student, target, value }) {
  return {
    student: student.id,
    submission: student.submission,
    target,
    before: currentValue(student, target),
    value,
    seen: [...new Set([storedValue(student, target), ...savedValues(keyFor(student, target))])],
    score: scoreUnder(student, target),
    save: null,
    isPending: true,
  };
}

/**
 * Adds a step to the history, unless it would change nothing. Call it inside `editHistory`.
 * @param {NewValue[]} newValues
 * @param {Partial<Step>} [details]
 */
function addStep(newValues, details) {
  const changes = newValues.map(changeTo).filter(({ before, value }) => before !== value);
  if (changes.length > 0) markHistory.steps.push({ id: randomId(), changes, canUndo: true, ...details });
}

/**
 * Keeps what is being typed. The keys of one visit to a field make one step.
 * @param {NewValue} newValue
 * @param {string} visit An id that is new each time that the field gets the focus.
 */
function enter(newValue, visit) {
  editHistory(() => {
    const last = markHistory.steps.at(-1);
    if (last?.visit === visit && last.canUndo && last.changes.every(({ save, isPending }) => save === null && isPending)) {
      markHistory.steps.pop();
      findPendingChanges();
    }
    addStep([newValue], { visit });
  });
}

/**
 * Ends the wait of a held entry.
 * @param {Change} entry
 * @param {"keep" | "discard"} choice
 */
function settleHeld(entry, choice) {
  const student = STUDENTS_BY_ID.get(entry.student);
  const { target } = entry;
  editHistory(() => {
    if (student?.submission !== entry.submission) {
      for (const change of pendingChanges.get(keyOf(entry)) ?? []) Object.assign(change, { isPending: false, save: null });
    }
    if (!student || (choice === "discard" && student.submission !== entry.submission)) return;
    // Also for "discard", since a saved file may have the entry.
    const value = choice === "keep" ? entry.value : storedValue(student, target);
    markHistory.steps.push({ id: randomId(), changes: [changeTo({ student, target, value })], canUndo: true });
  });
}
