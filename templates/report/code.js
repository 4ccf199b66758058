// Shows a file with its marked lines, and the comments on them.

/** So many colours take turns for the blocks that a pair shares. */
const BLOCK_COLOURS = 4;

/**
 * @param {Listing} file
 * @param {number} number
 */
function drawLine(file, number) {
  const line = element("div", { className: "line" }, element("code", {}, file.lines[number - 1]));
  line.dataset.file = file.name;
  line.dataset.line = String(number);
  const notes = new Set();
  for (const { kind, first, last, note, block } of file.highlights) {
    if (number < first || number > last) continue;
    line.classList.add(kind);
    if (kind === "shared") {
      line.dataset.block = String(block);
      line.classList.add(`colour-${block % BLOCK_COLOURS}`);
    }
    if (number === first && note) notes.add(note);
  }
  line.append(...[...notes].map((note) => element("small", { className: "note" }, note)));
  return line;
}

/** @param {Listing} file */
function drawFile(file) {
  const summary = element("summary", {}, file.name);
  if (file.isUntouched) summary.append(" ", element("small", {}, "unchanged from the skeleton"));
  const details = element("details", { className: "file", open: !file.isUntouched }, summary);
  for (let number = 1; number <= file.lines.length; number++) details.append(drawLine(file, number));
  return details;
}

/**
 * @param {HTMLElement} pane
 * @returns {HTMLElement[]}
 */
function linesIn(pane) {
  return /** @type {HTMLElement[]} */ ([...pane.querySelectorAll(".line")]);
}

/**
 * @param {HTMLElement} pane
 * @param {Spot | null | undefined} spot
 */
function lineAt(pane, spot) {
  return linesIn(pane).find(({ dataset }) => dataset.file === spot?.file && Number(dataset.line) === spot?.line);
}

/**
 * Shows the comment of a line under it.
 * @param {HTMLElement} line
 * @param {Student} student
 * @param {Target} target
 */
function drawComment(line, student, target) {
  line.querySelector(".comment")?.remove();
  const text = currentValue(student, target);
  if (!text || "field" in target) return;
  const comment = element("p", { className: "comment" }, text);
  const stored = student.comments.find((old) => old.file === target.file && old.line === target.line);
  if (stored?.isChanged && stored.text === text) {
    comment.append(element("small", {}, `The code has changed since this comment. It was: ${stored.code.trim()}`));
  }
  line.append(comment);
}

/**
 * Opens the box for a line's comment. It closes when the focus leaves it.
 * @param {HTMLElement} line
 * @param {Student} student
 * @param {Target} target
 */
function editComment(line, student, target) {
  const open = line.querySelector("textarea");
  if (open) return open.focus();
  line.querySelector(".comment")?.remove();
  const label = `Comment on line ${line.dataset.line}. Esc closes it.`;
  const { box, whole } = commentBox(label, currentValue(student, target), (value, visit) => {
    enter({ student, target, value }, visit);
  });
  whole.addEventListener("focusout", ({ relatedTarget }) => {
    const isInAnotherWindow = document.activeElement === box;
    if (isInAnotherWindow || whole.contains(/** @type {Node | null} */ (relatedTarget))) return;
    afterClick(() => {
      if (whole.contains(document.activeElement)) return;
      whole.remove();
      drawComment(line, student, target);
    });
  });
  line.append(whole);
  box.focus();
}

/**
 * A student's files, in which a click or Enter on a line comments on it.
 * @param {Student} student
 * @param {Work} work
 */
function codePane(student, work) {
  const pane = element("section", { className: "pane code", ariaLabel: "Code" });
  for (const file of work.files) {
    const drawn = drawFile(file);
    linesIn(drawn).forEach((line, at) => {
      const target = { file: file.name, line: at + 1, code: codeAt(file, at + 1) };
      line.tabIndex = -1;
      line.onclick = (event) => {
        const isSelecting = !getSelection()?.isCollapsed && event.isTrusted;
        if (!isSelecting) editComment(line, student, target);
      };
      drawComment(line, student, target);
    });
    if (drawn.querySelector(".comment")) drawn.open = true;
    pane.append(drawn);
  }
  for (const comment of student.comments) {
    if (!lineAt(pane, comment)) pane.prepend(lostComment(student, comment));
  }
  return pane;
}

/**
 * A comment whose line is no longer in the work.
 * @param {Student} student
 * @param {LineComment} comment
 */
function lostComment(student, { file, line, code }) {
  const target = { file, line, code };
  const shown = element("div", { className: "lost", tabIndex: 0 }, `${file} has no line ${line} any more.`);
  shown.onclick = () => editComment(shown, student, target);
  shown.dataset.line = String(line);
  drawComment(shown, student, target);
  return shown;
}
