// The one history of this marker's changes, and how the browser keeps it. All tabs of the page share it.
// What the page shows, what Save writes and what Undo takes back are all read from here.

/**
 * What a change is about: a field of the marks sheet, or a line of code.
 * @typedef {{field: string} | {file: string, line: number, code: string}} Target
 */

/**
 * @typedef {object} Change
 * @property {string} student
 * @property {string} submission
 * @property {Target} target
 * @property {string} before What the page showed until then.
 * @property {string} value Empty to remove what the grader has.
 * @property {string[]} seen The grader's value at that time, then each value of a saved file that it may get.
 * @property {number | null} score The grader's score under it at that time.
 * @property {number | null} save The number of the first file that has it. Every later file has it too, or a newer value.
 * @property {boolean} isPending False once the grader has it, or does not need it.
 */

/**
 * The changes of one action, which Undo takes back together.
 * @typedef {object} Step
 * @property {string} id
 * @property {Change[]} changes
 * @property {boolean} canUndo False for a step that was undone, and for the step that undid it.
 * @property {string} [visit] For a step that was typed: the visit to the field.
 * @property {{finding: string, comment: string}} [group] For a step that changed all who share a finding.
 */

/**
 * @typedef {object} MarkHistory
 * @property {string} id Tells the grader which files come from this history.
 * @property {number} saves The number of the last saved file.
 * @property {string} page The version of the page that was opened last.
 * @property {Step[]} steps The oldest first.
 */

const STORAGE_FORMAT = 2;
const STORAGE_KEY = storageKey(STORAGE_FORMAT);

/** @type {MarkHistory} */
let markHistory = { id: randomId(), saves: 0, page: CLASS.version, steps: [] };
/**
 * The pending changes by `keyOf`, the oldest first.
 * @type {Map<string, Change[]>}
 */
let pendingChanges = new Map();
let isStorageWorking = true;

/**
 * A browser may give all local files one storage. The path tells one class from another.
 * @param {number} format
 */
function storageKey(format) {
  return `kata-marks ${format} ${CLASS.kata} ${location.pathname}`;
}

function randomId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("-");
}

/**
 * Changes to the same thing have the same key.
 * @param {{student: string, submission: string, target: Target}} change
 */
function keyOf({ student, submission, target }) {
  const place = "field" in target ? [target.field] : [target.file, target.line];
  return JSON.stringify([student, submission, ...place]);
}

function allChanges() {
  return markHistory.steps.flatMap((step) => step.changes);
}

function findPendingChanges() {
  pendingChanges = new Map();
  for (const change of allChanges().filter(({ isPending }) => isPending)) {
    const key = keyOf(change);
    pendingChanges.set(key, [...(pendingChanges.get(key) ?? []), change]);
  }
}

/**
 * This tab now has changes that the storage lacks, so it goes on with a history of its own. It must not write over what
 * other tabs store, and a file that they save must not count in place of one that it saves.
 */
function giveUpStorage() {
  isStorageWorking = false;
  markHistory.id = randomId();
}

function loadHistory() {
  if (!isStorageWorking) return;
  try {
    const text = localStorage.getItem(STORAGE_KEY);
    if (text !== null) markHistory = JSON.parse(text);
  } catch {
    giveUpStorage();
  }
  findPendingChanges();
}

function storeHistory() {
  if (!isStorageWorking) return;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(markHistory));
  } catch {
    giveUpStorage();
  }
}

/**
 * The only way to change the history. It starts from what the other tabs have stored.
 * @template Result
 * @param {() => Result} edit
 */
function editHistory(edit) {
  loadHistory();
  const result = edit();
  findPendingChanges();
  storeHistory();
  dispatchEvent(new Event("entries"));
  return result;
}

/** A text that differs when a mark or a comment of the student in view does. */
function changesInView() {
  const changes = allChanges().filter(({ student }) => student === openStudent?.id);
  return JSON.stringify(changes.map((change) => [keyOf(change), change.value, change.isPending]));
}

/** Shows what another tab has stored. If that tab has the page of a later run, this one loads it too. */
function followOtherTabs() {
  const before = changesInView();
  loadHistory();
  if (markHistory.page !== CLASS.version) {
    location.reload();
    return;
  }
  dispatchEvent(new Event("entries"));
  // Drawing the student again would take the cursor out of its field.
  if (openStudent && changesInView() === before) return;
  dispatchEvent(new Event("applied"));
}
