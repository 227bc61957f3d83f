// Keeps what a page shows up to date, without a reload.

import { report } from "../embedded.js";

const PAUSE_MS = 3000;

export class Watch {
  #signal;
  #turn = 0;

  constructor(signal) {
    this.#signal = signal;
  }

  /** Calls `onChange` with what `load` gives, and again when that changes, until the next start. */
  async start(load, onChange) {
    const turn = ++this.#turn;
    const first = await load();
    if (turn === this.#turn) onChange(first);
    if (!report) this.#follow(turn, first, load, onChange);
  }

  stop() {
    this.#turn += 1;
  }

  async #follow(turn, shown, load, onChange) {
    const isCurrent = () => turn === this.#turn && !this.#signal.aborted;
    while (isCurrent()) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (document.hidden || !isCurrent()) continue;
      // A failure leaves the page as it is, and the next look tries again.
      const latest = await load().catch(() => shown);
      if (isCurrent() && JSON.stringify(latest) !== JSON.stringify(shown))
        onChange((shown = latest));
    }
  }
}
