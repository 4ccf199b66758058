// What the grader put in the page. `src/class/output/page/` writes it.
// The scripts of this folder are joined into one module, in the order that `page/mod.rs` gives.

/**
 * `field` is its column in the marks sheet: its id, unless that is the name of another column.
 * @typedef {{id: string, field: string, points: number, isManual: boolean, isExtra: boolean}} Part
 */
/** @typedef {{file: string, line: number, code: string, text: string, isChanged: boolean}} LineComment */
/** @typedef {{file: string, line: number}} Spot */

/**
 * @typedef {object} Student
 * @property {string} id
 * @property {string} name
 * @property {string} section
 * @property {string} submission The version of their work.
 * @property {string} status
 * @property {number | null} score
 * @property {string} explanation Why the score is not the sum of the parts.
 * @property {number} penalty Points off for being late.
 * @property {boolean} needsRecheck Whether the row is held until a person says that it is right.
 * @property {boolean} isExcusedInCanvas
 * @property {string} attention
 * @property {string[]} concerns The kinds of what `attention` says.
 * @property {string} verdict
 * @property {number | null} deducted Points off for small errors. `null` if there is no graded work.
 * @property {number | null} automatic The grader's total.
 * @property {Record<string, number>} automaticParts
 * @property {Record<string, string>} stored The marks that the grader has, by field.
 * @property {LineComment[]} comments
 * @property {Record<string, string>} writeUps The name of each manual part's file.
 * @property {number} work The number of the element that has their `Work`.
 */

/**
 * Lines to mark. `block` numbers the code that the two sides of a pair share.
 * @typedef {{kind: "function" | "error" | "near-miss" | "shared", first: number, last: number, note: string, block: number}} Highlight
 */
/**
 * One file. `exact` has each line that `lines` shows in another way, by its number.
 * @typedef {{name: string, lines: string[], exact: Record<number, string>, isUntouched: boolean, highlights: Highlight[]}} Listing
 */
/** @typedef {{report: string, files: Listing[], start: Spot | null}} Work */
/** @typedef {{student: number, spot: Spot | null}} Member */
/** @typedef {{kind: "mistake" | "rule" | "failure", part: string, message: string, members: Member[]}} Finding */
/** @typedef {{name: string, work: number}} Side */
/** @typedef {{sides: Side[], percent: number, runs: number}} Pair */
/** @typedef {{title: string, students: number[], earlier: string[], comparisons: Side[][]}} Group */

/**
 * @param {string} id
 * @returns {any}
 */
function readData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/**
 * `most` is the highest total, with extra credit.
 * `version` differs between pages that have different data. `savesTaken` has, by history, the last file that a run took in.
 * @type {{kata: string, version: string, savesTaken: Record<string, number>, max: number, most: number, parts: Part[], students: Student[], findings: Finding[], pairs: Pair[], groups: Group[]}}
 */
const CLASS = readData("class");

const STUDENTS_BY_ID = new Map(CLASS.students.map((student) => [student.id, student]));

/**
 * Code and reports are parsed when they are opened, so that a large class loads quickly.
 * @param {{work: number}} owner
 * @returns {Work}
 */
function workOf(owner) {
  return readData(`work-${owner.work}`);
}

/** @param {Student} student */
function nameOf(student) {
  return student.name || student.id;
}

/**
 * The line as the student wrote it.
 * @param {Listing} file
 * @param {number} line
 */
function codeAt(file, line) {
  return file.exact[line] ?? file.lines[line - 1];
}

/**
 * Points to two decimals, as the grader keeps them.
 * @param {number} points
 */
function rounded(points) {
  return Math.round(points * 100) / 100;
}
