// Now and then Chromium gives a local file an empty storage in place of its own, and loses what the page writes there.
// So the page does not trust an empty storage: it leaves a key in it, and loads again.

const PROOF_KEY = "kata-storage";
/** A browser that keeps nothing would load the page for ever. */
const MOST_RELOADS = 5;

/** @param {number} reloads */
function rememberReloads(reloads) {
  history.replaceState({ ...history.state, reloads }, "");
}

/** @param {() => void} start */
function startWithRealStorage(start) {
  /** @type {number} */
  const reloads = history.state?.reloads ?? 0;
  try {
    if (reloads < MOST_RELOADS && localStorage.length === 0) {
      localStorage.setItem(PROOF_KEY, "yes");
      rememberReloads(reloads + 1);
      location.reload();
      return;
    }
  } catch {
    // The browser forbids the storage, and a reload would not help. The bar with the Save button says so.
  }
  rememberReloads(0);
  start();
}
