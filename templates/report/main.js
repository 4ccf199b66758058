// Starts the page, and draws it again when the address or the entries change.

/** @type {Student | undefined} */
let openStudent;
/** @type {Route | undefined} */
let openView;

/** Shows the class again, with the focus on the link to what was open. */
function returnToClass() {
  if (openView) focusLinkTo(openView);
  find("#panes").replaceChildren();
  queue = [];
}

function drawRoute() {
  const route = currentRoute();
  const student = STUDENTS_BY_ID.get(route.student ?? "");
  const pair = sidesFor(route);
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
  openView = hasView ? route : undefined;
  if (hasView) find("#view").focus();
}

function drawEntries() {
  drawSaveBar();
  drawUndoButton();
  drawHeld();
  refreshGroupForms();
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
addEventListener("storage", ({ key }) => {
  if (key === STORAGE_KEY) followOtherTabs();
});
// A page that the browser kept for Back has heard nothing from the other tabs.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) followOtherTabs();
});
addEventListener("beforeprint", () => {
  for (const list of document.querySelectorAll("details.more")) list.setAttribute("open", "");
});

startWithRealStorage(() => {
  catchUpWithGrader();
  watchMouse();
  setUpTable();
  setUpSaving();
  setUpKeys();
  drawFindings();
  drawSimilar();
  drawRoute();
});
