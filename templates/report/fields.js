// The fields that a marker types in. Each keeps what is typed at once, so a reload loses nothing.

const MOST_OFFERS = 5;

/**
 * A field for points. What it refuses is not kept: the value from before the typing stays.
 * @param {Student} student
 * @param {string} field
 * @param {Limits} limits
 */
function numberField(student, field, limits) {
  let before = currentValue(student, { field });
  const input = element("input", { name: field, id: `field-${field}`, value: before, autocomplete: "off" });
  // A phone's keys for decimals have no minus, and no letters.
  if (limits.least >= 0 && field !== "override") input.inputMode = "decimal";
  const message = element("small", { className: "refusal", role: "alert" });
  let visit = randomId();
  input.oninput = () => {
    const { value, error } = field === "override" ? readOverride(input.value, limits) : readNumber(input.value, limits);
    input.setCustomValidity(error);
    message.textContent = error;
    enter({ student, target: { field }, value: error ? before : value }, visit);
  };
  input.onchange = () => {
    before = currentValue(student, { field });
    visit = randomId();
  };
  return { input, message };
}

/**
 * A box for a comment, with earlier comments under it that fit what has been typed.
 * @param {string} label
 * @param {string} text
 * @param {(text: string, visit: string) => void} onChange
 */
function commentBox(label, text, onChange) {
  const box = element("textarea", { value: text, rows: 2, ariaLabel: label, placeholder: label });
  const offers = element("div", { className: "offers" });
  let earlier = earlierComments();
  let visit = randomId();

  /** @param {string} offer */
  function take(offer) {
    box.value = offer;
    box.focus();
    changed();
  }
  function drawOffers() {
    const fitting = earlier.filter((offer) => offer !== readText(box.value) && matches(box.value, offer));
    offers.replaceChildren(...fitting.slice(0, MOST_OFFERS).map((offer) => button(offer, () => take(offer))));
  }
  function changed() {
    onChange(readText(box.value), visit);
    drawOffers();
  }

  box.oninput = changed;
  box.onfocus = () => {
    visit = randomId();
    earlier = earlierComments();
    drawOffers();
  };
  // Safari gives a clicked button no focus, and the box would close before the click.
  offers.onmousedown = (event) => event.preventDefault();
  drawOffers();
  return { box, whole: element("div", { className: "comment-box" }, box, offers) };
}
