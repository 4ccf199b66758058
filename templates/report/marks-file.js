// Writes the file that `--marks` reads. `src/class/marks/page_file.rs` is its reader.

const FILE_FORMAT = 1;

/**
 * Gives the next file its number, and records what is in it. The grader skips every earlier file once it has this one,
 * so it has each entry that no run has taken in.
 */
function recordSave() {
  markHistory.saves += 1;
  const entries = liveEntries();
  for (const held of allEntries().filter(whyHeld)) {
    for (const change of pendingChanges.get(keyOf(held)) ?? []) change.save = null;
  }
  for (const entry of entries) {
    if (entry.save === null || entry.save === UNNUMBERED_SAVE) entry.save = markHistory.saves;
  }
  return entries;
}

function saveFile() {
  const marks = [];
  const comments = [];
  for (const { student, submission, target, value, seen, score, save } of editHistory(recordSave)) {
    if ("field" in target) {
      marks.push({ student, submission, field: target.field, value, seen: { values: seen, score }, save });
    } else {
      comments.push({ student, submission, ...target, text: value, seen: { values: seen }, save });
    }
  }
  const file = { format: FILE_FORMAT, kata: CLASS.kata, history: markHistory.id, save: markHistory.saves, marks, comments };
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2), "\n"], { type: "application/json" }));
  element("a", { href, download: `${CLASS.kata}-marks.json` }).click();
}
