// Now and then Chromium gives a local file an empty storage in place of its own, and loses what the page writes there.
// So the page does not trust an empty storage: it leaves a key in it, and loads again.

const PROOF_KEY = "kata-storage";
/** A browser that keeps nothing would load the page for ever. */
const MOST_RELOADS = 5;

/** Leaves the key if the storage is empty. A storage that the browser forbids is not empty: the page says that it fails. */
function findsEmptyStorage() {
  try {
    if (localStorage.length > 0) return false;
    localStorage.setItem(PROOF_KEY, "yes");
    return true;
  } catch {
    return false;
  }
}

/** @param {number} reloads */
function rememberReloads(reloads) {
  history.replaceState({ ...history.state, reloads }, "");
}

/** @param {() => void} start */
function startWithRealStorage(start) {
  /** @type {number} */
  const reloads = history.state?.reloads ?? 0;
  if (reloads < MOST_RELOADS && findsEmptyStorage()) {
    rememberReloads(reloads + 1);
    location.reload();
    return;
  }
  rememberReloads(0);
  start();
}
