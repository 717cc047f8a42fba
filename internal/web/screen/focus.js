// Keeps the keyboard's place when the control that had the focus leaves the page.

/**
 * What had the focus when the open dialog came.
 * @type {Element | null}
 */
let opener = null;

/**
 * Runs a change of the page. If that moves the focused control, it gets the focus again. If that removes it, the
 * focus goes back to what opened the dialog, or else to the nearest part of the page that is left.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const dialog = document.querySelector('dialog');
  const panel = focused?.closest('section');
  if (!dialog) opener = focused;
  change();
  if (focused === document.body || document.activeElement !== document.body) return;
  const candidates = [focused, dialog && opener, panel?.querySelector('h2'), document.querySelector('h1')];
  for (const candidate of candidates) {
    if (candidate instanceof HTMLElement) candidate.focus({ preventScroll: true });
    if (document.activeElement !== document.body) return;
  }
}
