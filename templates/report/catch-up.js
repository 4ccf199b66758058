// Brings the history up to date with the run that wrote this page, once, when the page opens.

/** So many steps can still be undone after a run has taken them in. A group's step always can. */
const STEPS_TO_UNDO = 100;
/** The number that stands for any file of kata 0.1. Those had no numbers, so the grader can't say that it took one. */
const UNNUMBERED_SAVE = 0;
/** Where the page of kata 0.1 kept its entries. */
const FIRST_STORAGE_KEY = storageKey(1);

/**
 * An entry as kata 0.1 kept it. `replaces` has the grader's value, then each that was saved earlier.
 * @typedef {Pick<Change, "student" | "submission" | "target" | "value" | "score"> & {replaces: string[], isSaved: boolean}} FirstEntry
 */

/**
 * @param {FirstEntry} entry
 * @returns {Change[]}
 */
function changesOfFirstEntry({ student, submission, target, value, score, replaces, isSaved }) {
  const common = { student, submission, target, before: replaces[0], seen: replaces, score, isPending: true };
  const earlier = replaces.slice(1).map((saved) => ({ ...common, value: saved, save: UNNUMBERED_SAVE }));
  return [...earlier, { ...common, value, save: isSaved ? UNNUMBERED_SAVE : null }];
}

/** Adds the entries that kata 0.1 left to the history, and says whether there were any. */
function addFirstEntries() {
  try {
    /** @type {[string, FirstEntry][]} */
    const entries = JSON.parse(localStorage.getItem(FIRST_STORAGE_KEY) ?? "[]");
    const changes = entries.flatMap(([, entry]) => changesOfFirstEntry(entry));
    if (changes.length > 0) markHistory.steps.push({ id: randomId(), changes, canUndo: false });
    return changes.length > 0;
  } catch {
    return false;
  }
}

/**
 * Whether the grader's data has the change's value. In a new version of the work, a line may have another number.
 * @param {Change} change
 */
function isInGradersData({ student: id, submission, target, value }) {
  const student = STUDENTS_BY_ID.get(id);
  if (!student) return false;
  if ("field" in target || value === "" || student.submission === submission) return storedValue(student, target) === value;
  return student.comments.some(({ file, code, text }) => file === target.file && code.trim() === target.code.trim() && text === value);
}

/**
 * Whether a run has taken in a file with the change.
 * @param {Change} change
 * @param {number} lastTaken The number of the last file that a run took in.
 */
function wasTaken(change, lastTaken) {
  if (change.save === UNNUMBERED_SAVE) return isInGradersData(change);
  return change.save !== null && change.save <= lastTaken;
}

/** @param {number} lastTaken */
function closeTakenChanges(lastTaken) {
  findPendingChanges();
  for (const changes of pendingChanges.values()) {
    const count = changes.findLastIndex((change) => wasTaken(change, lastTaken)) + 1;
    for (const change of changes.slice(0, count)) change.isPending = false;
  }
}

function closeNeedlessChanges() {
  findPendingChanges();
  for (const [key, changes] of pendingChanges) {
    if (entryAt(key)) continue;
    for (const change of changes) change.isPending = false;
  }
}

/** The browser's storage is small, and all local files may share it. */
function forgetOldSteps() {
  const firstRecent = markHistory.steps.length - STEPS_TO_UNDO;
  markHistory.steps = markHistory.steps.filter(
    (step, at) => at >= firstRecent || (step.group && step.canUndo) || step.changes.some(({ isPending }) => isPending),
  );
}

function catchUpWithGrader() {
  const hadFirstEntries = editHistory(() => {
    const hasAdded = addFirstEntries();
    const lastTaken = CLASS.savesTaken[markHistory.id] ?? 0;
    closeTakenChanges(lastTaken);
    closeNeedlessChanges();
    forgetOldSteps();
    markHistory.saves = Math.max(markHistory.saves, lastTaken);
    markHistory.page = CLASS.version;
    return hasAdded;
  });
  if (hadFirstEntries && isStorageWorking) localStorage.removeItem(FIRST_STORAGE_KEY);
}
