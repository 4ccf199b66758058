// The bar with the Save button, and the list of entries that wait for a second look.

function unsavedCount() {
  return liveEntries().filter((entry) => !isSaved(entry)).length;
}

function drawSaveBar() {
  const count = liveEntries().length;
  const unsaved = unsavedCount();
  let text = "No changes to save";
  if (unsaved > 0) {
    text = `${counted(unsaved, "change")} not saved`;
  } else if (count > 0) {
    text = `${counted(count, "change")} saved. Pass the file to kata regrade with --marks.`;
  }
  if (!isStorageWorking) text += " (this browser keeps nothing: save before you leave)";
  find("#unsaved").textContent = text;
  find("#save").disabled = count === 0;
}

/** @param {Entry} entry */
function heldItem(entry) {
  const { target, value } = entry;
  const student = STUDENTS_BY_ID.get(entry.student);
  const who = student ? viewLink(nameOf(student), { student: student.id }) : entry.student;
  const item = element("li", {}, who, `, ${placeOf(target)}: you entered "${value}", but ${whyHeld(entry)}. `);

  /** @param {"keep" | "discard"} choice */
  function settle(choice) {
    settleHeld(entry, choice);
    dispatchEvent(new Event("applied"));
  }
  if (student && stillExists(student, target)) item.append(button("Keep", () => settle("keep")), " ");
  item.append(button("Discard", () => settle("discard")));
  return item;
}

/**
 * Whether the student's work still has what an entry was about.
 * @param {Student} student
 * @param {Target} target
 */
function stillExists(student, target) {
  if ("field" in target) return true;
  const file = workOf(student).files.find(({ name }) => name === target.file);
  return file !== undefined && codeAt(file, target.line) === target.code;
}

function drawHeld() {
  const held = allEntries().filter(whyHeld);
  find("#held").hidden = held.length === 0;
  find("#held ul").replaceChildren(...held.map(heldItem));
}

function setUpSaving() {
  find("#save").onclick = () => {
    if (checkFields()) saveFile();
  };
  addEventListener("beforeunload", (event) => {
    if (!isStorageWorking && unsavedCount() > 0) event.preventDefault();
  });
}
