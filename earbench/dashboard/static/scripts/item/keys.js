// The player's keys, which work anywhere on its page.
//
// A control that was reached with Tab keeps Space and the arrows, as a keyboard user expects. One
// that was clicked has the focus only by the way, and gives them up.

const TYPED_IN = "textarea, input:not([type=checkbox], [type=radio])";
const TAKEN_BY = {
  " ": "button, summary, select, input",
  arrowleft: "select, [type=radio], .table",
  arrowright: "select, [type=radio], .table",
};

let isPointing = false;
addEventListener("pointerdown", () => (isPointing = true), { capture: true });
addEventListener("keydown", ({ key }) => (isPointing &&= key !== "Tab"), { capture: true });

/** `actions` are by the lower-case name of a key. They apply while `element` is on the page. */
export function bindKeys(element, actions, signal) {
  function onKey(event) {
    const key = event.key.toLowerCase();
    if (!actions[key] || !element.isConnected || event.target.closest(TYPED_IN)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in TAKEN_BY && event.target.closest(TAKEN_BY[key])) {
      if (!isPointing) return;
      // A button would still be pressed when Space is released.
      element.focus({ preventScroll: true });
    }
    event.preventDefault();
    actions[key]();
  }
  addEventListener("keydown", onKey, { signal });
}
