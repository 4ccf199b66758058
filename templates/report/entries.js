// What this marker has entered. The browser keeps it until a run of the grader has taken it in.

/**
 * What an entry is about: a field of the marks sheet, or a line of code.
 * @typedef {{field: string} | {file: string, line: number, code: string}} Target
 */

/**
 * @typedef {object} Entry
 * @property {string} student
 * @property {string} submission
 * @property {Target} target
 * @property {string} value Empty to remove what the grader has.
 * @property {string[]} replaces The values that this marker saw there, or saved earlier.
 * @property {number | null} score The grader's score under it, when it was entered.
 * @property {boolean} isSaved
 */

const STORAGE_FORMAT = 1;
const FILE_FORMAT = 1;
// A browser may give all local files one storage. The path tells one class from another.
const STORAGE_KEY = `kata-marks ${STORAGE_FORMAT} ${CLASS.kata} ${location.pathname}`;

/** @type {Map<string, Entry>} */
let entries = new Map();
let isStorageWorking = true;

/**
 * @param {string} student
 * @param {string} submission
 * @param {Target} target
 */
function keyOf(student, submission, target) {
  const place = "field" in target ? [target.field] : [target.file, target.line];
  return JSON.stringify([student, submission, ...place]);
}

/**
 * What the grader had when it wrote the page.
 * @param {Student} student
 * @param {Target} target
 */
function storedValue(student, target) {
  if ("field" in target) {
    return Object.hasOwn(student.stored, target.field) ? student.stored[target.field] : "";
  }
  const comment = student.comments.find(({ file, line }) => file === target.file && line === target.line);
  return comment?.text ?? "";
}

/**
 * Why the entry does not count until the marker has looked at it again. Empty if it counts.
 * @param {Entry} entry
 */
function whyHeld(entry) {
  const student = STUDENTS_BY_ID.get(entry.student);
  if (!student) return "this student is no longer in the class";
  if (student.submission !== entry.submission) return "the work has changed since";
  const stored = storedValue(student, entry.target);
  if (!entry.replaces.includes(stored)) return `the grader now has "${stored}"`;
  return "";
}

/** @param {Entry} entry */
function isTakenIn(entry) {
  const student = STUDENTS_BY_ID.get(entry.student);
  if (!student) return false;
  const { target, value } = entry;
  if ("field" in target || value === "") return storedValue(student, target) === value;
  // In a new version of the work, the line may have another number.
  const hasMoved = student.submission !== entry.submission;
  return student.comments.some(({ file, line, code, text }) => {
    const isSameLine = hasMoved ? code.trim() === target.code.trim() : line === target.line;
    return file === target.file && isSameLine && text === value;
  });
}

function loadEntries() {
  try {
    entries = new Map(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]"));
  } catch {
    isStorageWorking = false;
  }
}

function storeEntries() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...entries]));
    isStorageWorking = true;
  } catch {
    isStorageWorking = false;
  }
  dispatchEvent(new Event("entries"));
}

function dropTakenEntries() {
  for (const [key, entry] of entries) {
    if (isTakenIn(entry)) entries.delete(key);
  }
  storeEntries();
}

/** The entries that count, and go into the file. */
function liveEntries() {
  return [...entries.values()].filter((entry) => !whyHeld(entry));
}

/**
 * @param {Student} student
 * @param {Target} target
 */
function liveEntry(student, target) {
  const entry = entries.get(keyOf(student.id, student.submission, target));
  return entry && !whyHeld(entry) ? entry : undefined;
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
 * Changes one value. Call `storeEntries` after the last change.
 * @param {Student} student
 * @param {Target} target
 * @param {string} value
 */
function enter(student, target, value) {
  if (value === currentValue(student, target)) return;
  const key = keyOf(student.id, student.submission, target);
  const old = liveEntry(student, target);
  const replaces = old ? [...old.replaces] : [storedValue(student, target)];
  if (old?.isSaved) replaces.push(old.value);
  // A value that is in a saved file has to be taken back in the next file.
  const wasEverSaved = replaces.length > 1;
  if (value === storedValue(student, target) && !wasEverSaved) {
    entries.delete(key);
    return;
  }
  const score = scoreUnder(student, target);
  entries.set(key, { student: student.id, submission: student.submission, target, value, replaces, score, isSaved: false });
}

/** @param {Entry} entry */
function discard(entry) {
  entries.delete(keyOf(entry.student, entry.submission, entry.target));
}

/** Downloads the file that `kata grade --marks` reads. */
function saveFile() {
  const marks = [];
  const comments = [];
  for (const entry of liveEntries()) {
    const { student, submission, target, value } = entry;
    if ("field" in target) {
      marks.push({ student, submission, field: target.field, value, seen: { values: entry.replaces, score: entry.score } });
    } else {
      comments.push({ student, submission, ...target, text: value });
    }
    entry.isSaved = true;
  }
  const json = JSON.stringify({ format: FILE_FORMAT, kata: CLASS.kata, marks, comments }, null, 2);
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  element("a", { href, download: `${CLASS.kata}-marks.json` }).click();
  storeEntries();
}
