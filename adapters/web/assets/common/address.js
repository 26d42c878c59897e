// The part of the address after #, which names the view.

let followed = null;

/** Returns the parts of the address, which the page is about to show. */
export function followAddress() {
  followed = location.hash;
  return followed.slice(1).split("/");
}

/** Makes the address name what the view shows, unless the page is already on its way elsewhere. */
export function correctAddress(address) {
  if (location.hash !== followed || address === followed) return;
  history.replaceState(null, "", address);
  followed = address;
}

/** Goes to an address, even if it is the present one. */
export function goTo(address) {
  followed = null;
  if (location.hash === address) window.dispatchEvent(new Event("hashchange"));
  else location.assign(address);
}
