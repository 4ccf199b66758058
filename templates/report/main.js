// Starts the page, and draws it again when the address or the entries change.

/** @type {Student | undefined} */
let openStudent;

/** Shows the class again, with the focus on the student who was open. */
function returnToClass() {
  if (openStudent) {
    const row = find(`#students [data-student="${CSS.escape(openStudent.id)}"]`);
    row?.querySelector("button").focus({ preventScroll: true });
  }
  find("#panes").replaceChildren();
  queue = [];
}

function drawRoute() {
  const route = currentRoute();
  const student = STUDENTS_BY_ID.get(route.student ?? "");
  const pair = CLASS.pairs[Number(route.pair)];
  const hasView = Boolean(student ?? pair);
  find("#view").hidden = !hasView;
  find("#view").className = student ? "student" : "pair";
  find("main").inert = hasView;
  if (student) {
    drawStudent(student, route);
  } else if (pair) {
    drawPair(pair);
  } else {
    drawTable(route);
    returnToClass();
  }
  openStudent = student;
  if (hasView) find("#view").focus();
}

function drawEntries() {
  drawSaveBar();
  drawHeld();
  if (openStudent) drawTotal(openStudent);
}

function drawMarks() {
  if (openStudent) refreshStudent(openStudent);
  drawTable(currentRoute());
}

addEventListener("route", drawRoute);
addEventListener("popstate", drawRoute);
addEventListener("entries", drawEntries);
addEventListener("applied", drawMarks);
// The same page in another tab has changed the entries.
addEventListener("storage", ({ key }) => {
  if (key !== STORAGE_KEY) return;
  loadEntries();
  drawEntries();
  drawMarks();
});
addEventListener("beforeprint", () => {
  for (const list of document.querySelectorAll("details.more")) list.setAttribute("open", "");
});

loadEntries();
dropTakenEntries();
setUpTable();
setUpSaving();
setUpKeys();
drawFindings();
drawSimilar();
drawRoute();
