// Keeps what a page shows up to date, without a reload, and says so when it cannot.

import { PAUSE_MS } from "../api.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";

// A request that is lost in a cut of the network may otherwise hang for minutes.
const PATIENCE_MS = 60_000;
// A slow answer is asked for less often, so that an open page never keeps the service busy.
const PAUSE_FOR_WORK = 3;

export const staleNotice = h("div.notice.warn.stale", { role: "status", hidden: true });
const troubles = new Map();

export class Watch {
  #signal;
  #turn = 0;

  /** It ends when `signal` aborts. */
  constructor(signal) {
    this.#signal = signal;
    signal.addEventListener("abort", () => this.stop());
  }

  /** Calls `onChange` with what `load` gives, and again when that changes, until the next start. */
  async start(load, onChange) {
    this.stop();
    const turn = this.#turn;
    const first = await load();
    if (turn !== this.#turn) return;
    this.follow(first, load, onChange);
    onChange(first);
  }

  /** As `start`, where the first answer is shown already. */
  async follow(first, load, onChange) {
    this.stop();
    const turn = this.#turn;
    const isCurrent = () => turn === this.#turn && !this.#signal.aborted;
    let shown = JSON.stringify(first);
    let pause = PAUSE_MS;
    while (!report && isCurrent()) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (document.hidden || !isCurrent()) continue;
      const began = performance.now();
      const { latest, error } = await look(load);
      const took = error ? 0 : performance.now() - began;
      pause = Math.max(PAUSE_MS, PAUSE_FOR_WORK * took);
      if (!isCurrent()) return;
      this.#note(error);
      if (error || JSON.stringify(latest) === shown) continue;
      shown = JSON.stringify(latest);
      onChange(latest);
    }
  }

  stop() {
    this.#turn += 1;
    this.#note(null);
  }

  #note(error) {
    if (error) troubles.set(this, error.message);
    else troubles.delete(this);
    const [cause] = troubles.values();
    const text = cause ? `This page may be out of date. ${cause}` : "";
    if (text !== staleNotice.textContent) replace(staleNotice, text);
    staleNotice.hidden = !cause;
  }
}

function look(load) {
  return new Promise((resolve) => {
    const late = { error: new Error("The service is slow to answer.") };
    const timer = setTimeout(resolve, PATIENCE_MS, late);
    load()
      .then((latest) => resolve({ latest }))
      .catch((error) => resolve({ error }))
      .finally(() => clearTimeout(timer));
  });
}
