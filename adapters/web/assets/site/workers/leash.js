// @ts-check
// How a busy worker learns that its search is no longer wanted: the page revokes an address.

// Each try costs the search about 4 ms.
const TUG_INTERVAL = 150;

/** @param {string} leash */
function holds(leash) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", leash, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/**
 * Returns what tells whether the page has let go, and may be asked as often as one likes.
 * @param {string} leash
 */
export function watch(leash) {
  let [isLoose, tuggedAt] = [false, -Infinity];
  return () => {
    if (!isLoose && performance.now() >= tuggedAt + TUG_INTERVAL)
      [isLoose, tuggedAt] = [!holds(leash), performance.now()];
    return isLoose;
  };
}
