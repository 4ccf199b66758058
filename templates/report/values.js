// Reads what a marker types, and works out what it does to a score.

/** What `printable`, in `src/text.rs`, spells out. The page must do the same, to know a comment that was taken in. */
const UNSAFE_TO_PRINT = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** The override that excuses a student. */
const EXCUSED = "EX";

/** @typedef {{least: number, most: number}} Limits */
/** @typedef {{value: string, error: string}} Reading */

/**
 * A number in the grader's spelling. A comma may be the decimal mark, and nothing at all gives an empty value.
 * @param {string} typed
 * @param {Limits} limits
 * @returns {Reading}
 */
function readNumber(typed, { least, most }) {
  const text = typed.normalize("NFKC").trim().replace(",", ".").replace(/^[−–]/, "-");
  if (text === "") return { value: "", error: "" };
  // "+5" could mean "add 5", so a sign is allowed only where points are added.
  const pattern = least < 0 ? /^[+-]?(\d+\.?\d{0,2}|\.\d{1,2})$/ : /^(\d+\.?\d{0,2}|\.\d{1,2})$/;
  const number = Number(text);
  if (!pattern.test(text) || number < least || number > most) {
    return { value: "", error: `Enter a number from ${least} to ${most}, with at most two decimals.` };
  }
  return { value: String(number), error: "" };
}

/**
 * @param {string} typed
 * @param {Limits} limits
 * @returns {Reading}
 */
function readOverride(typed, limits) {
  if (typed.normalize("NFKC").trim().toUpperCase() === EXCUSED) return { value: EXCUSED, error: "" };
  const { value, error } = readNumber(typed, limits);
  return { value, error: error && `${error} Or enter ${EXCUSED} to excuse the student.` };
}

/** @param {Student} student */
function isExcused(student) {
  const override = currentValue(student, { field: "override" });
  return override === EXCUSED || (override === "" && student.isExcusedInCanvas);
}

/**
 * A comment as the grader stores it.
 * @param {string} typed
 */
function readText(typed) {
  const escaped = (/** @type {string} */ character) =>
    character === "\r" ? "\\r" : `\\u{${character.charCodeAt(0).toString(16)}}`;
  return typed.toWellFormed().trim().replace(UNSAFE_TO_PRINT, escaped);
}

/**
 * A person's mark for the part, or else the grader's score.
 * @param {Student} student
 * @param {Part} part
 * @returns {number | undefined}
 */
function partScore(student, part) {
  const mark = currentValue(student, { field: part.field });
  return mark === "" ? student.automaticParts[part.id] : Number(mark);
}

/**
 * Whether this marker has changed any of the student's numbers.
 * @param {Student} student
 */
function hasNewScore(student) {
  const fields = [...CLASS.parts.map((part) => part.field), "adjust", "override"];
  return fields.some((field) => liveEntry(student, { field }));
}

/**
 * The points with this marker's changes, before any late penalty. It is a preview: the grader works out the real score.
 * @param {Student} student
 */
function newPoints(student) {
  if (isExcused(student)) return null;
  const override = currentValue(student, { field: "override" });
  if (override !== "") return Number(override);
  if (student.deducted === null) return null;
  let automatic = -student.deducted;
  let entered = Number(currentValue(student, { field: "adjust" }));
  for (const part of CLASS.parts) {
    const score = partScore(student, part) ?? 0;
    if (part.isManual) {
      entered += score;
    } else {
      automatic += score;
    }
  }
  return rounded(Math.max(Math.max(automatic, 0) + entered, 0));
}

/**
 * The late penalty of the last run, unless an override takes its place.
 * @param {Student} student
 */
function knownPenalty(student) {
  return currentValue(student, { field: "override" }) === "" ? student.penalty : 0;
}

/**
 * The total with this marker's changes, in words.
 * @param {Student} student
 */
function newTotal(student) {
  const points = newPoints(student);
  if (points === null) return isExcused(student) ? "excused" : "no grade";
  return knownPenalty(student) > 0 ? `${points} less the late penalty` : String(points);
}

/**
 * The score to sort by, with this marker's changes. `null` if there is none.
 * @param {Student} student
 */
function currentScore(student) {
  if (!hasNewScore(student)) return student.score;
  const points = newPoints(student);
  return points === null ? null : Math.max(points - knownPenalty(student), 0);
}

/**
 * Whether a manual part still has no mark, here or in the grader.
 * @param {Student} student
 */
function needsMark(student) {
  if (student.deducted === null || isExcused(student) || currentValue(student, { field: "override" }) !== "") return false;
  return CLASS.parts.some((part) => part.isManual && partScore(student, part) === undefined);
}

/** Every comment in the class, the most used first. */
function earlierComments() {
  const texts = [];
  for (const student of CLASS.students) {
    texts.push(storedValue(student, { field: "comment" }), ...student.comments.map((comment) => comment.text));
  }
  for (const { target, value } of allEntries()) {
    if (!("field" in target) || target.field === "comment") texts.push(value);
  }
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const text of texts.reverse()) {
    if (text) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  return [...uses].sort((a, b) => b[1] - a[1]).map(([text]) => text);
}
