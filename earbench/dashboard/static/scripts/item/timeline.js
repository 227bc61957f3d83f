// Spectrograms, distance and phones on one time axis. Everything is placed in percent.

import { h, replace, svg } from "../dom.js";
import { clock, fixed, percent } from "../format.js";
import { lane, ticks } from "./lanes.js";
import { phoneLane } from "./phones.js";
import { DIFFERENCE_DB, Spectrograms, colourKey } from "./spectrograms.js";

const SHORTEST_DRAG_PX = 6;
const TITLES = { reference: "Reference", degraded: "Degraded" };

export class Timeline {
  #spectrograms;
  #levelKey = h("span");
  #playhead = h("div.playhead");

  constructor(pictures, { hasReference, titles = TITLES, phones, onSeek, onSelect }) {
    this.pictures = pictures;
    this.#spectrograms = new Spectrograms(pictures, hasReference);
    const { reference, degraded, difference } = this.#spectrograms.canvases;
    const axis = { top: pictures.rate / 2000, unit: "kHz" };
    const differenceKey = colourKey(
      "difference",
      `lost ${DIFFERENCE_DB} dB`,
      `added ${DIFFERENCE_DB} dB`,
    );
    const lanes = hasReference
      ? [
          lane(
            { title: titles.reference, kind: "reference", key: this.#levelKey, axis },
            reference,
          ),
          lane({ title: titles.degraded, kind: "degraded", axis }, degraded),
          lane({ title: "Difference", kind: "difference", key: differenceKey, axis }, difference),
          distanceLane(pictures),
          phones && phoneLane(pictures, phones),
        ]
      : lane({ title: "Recording", kind: "degraded", key: this.#levelKey, axis }, degraded);
    this.element = h(
      "div.timeline",
      {},
      lanes,
      timeAxis(pictures),
      this.#overlay(onSeek, onSelect),
    );
  }

  paint(boostDb) {
    const [low, high] = this.#spectrograms.paint(boostDb);
    replace(this.#levelKey, colourKey("level", fixed(low, 0), `${fixed(high, 0)} dB`));
  }

  toImage() {
    return this.#spectrograms.toImage();
  }

  showPosition(seconds) {
    const { start_s, end_s } = this.pictures;
    this.#playhead.style.left = percent((seconds - start_s) / (end_s - start_s));
  }

  /** A click seeks, and a drag selects. */
  #overlay(onSeek, onSelect) {
    const selection = h("div.selection", { hidden: true });
    const overlay = h("div.overlay", {}, selection, this.#playhead);
    const { start_s, end_s } = this.pictures;
    const timeAt = (share) => start_s + share * (end_s - start_s);
    const shareAt = (x) => {
      const { left, width } = overlay.getBoundingClientRect();
      return Math.min(Math.max((x - left) / width, 0), 1);
    };
    let pressedAt = null;
    const dragged = (x) => [pressedAt, x].map(shareAt).sort((a, b) => a - b);
    const release = () => {
      pressedAt = null;
      selection.hidden = true;
    };

    overlay.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pressedAt = event.clientX;
      overlay.setPointerCapture(event.pointerId);
    });
    overlay.addEventListener("pointermove", ({ clientX }) => {
      if (pressedAt === null) return;
      const [from, to] = dragged(clientX);
      Object.assign(selection.style, { left: percent(from), width: percent(to - from) });
      selection.hidden = false;
    });
    overlay.addEventListener("pointerup", ({ clientX }) => {
      if (pressedAt === null) return;
      if (Math.abs(clientX - pressedAt) < SHORTEST_DRAG_PX) onSeek(timeAt(shareAt(clientX)));
      else onSelect(...dragged(clientX).map(timeAt));
      release();
    });
    overlay.addEventListener("pointercancel", release);
    return overlay;
  }
}

function distanceLane({ distance_db: means, peak_distance_db: peaks }) {
  if (!means.length) return null;
  const worst = Math.max(...peaks);
  const top = Math.max(1.1 * worst, 1);
  const area = (values, kind) => {
    const steps = values.map((value, column) => `V${top - value}H${column + 1}`);
    return svg("path", { class: kind, d: `M0 ${top}${steps.join("")}V${top}Z` });
  };
  const attributes = {
    viewBox: `0 0 ${means.length} ${top}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "Log-spectral distance over time",
  };
  return lane(
    {
      title: "Distance by frame",
      kind: "distance",
      key: `lsd, at worst ${fixed(worst, 1)} dB`,
      axis: { top, unit: "dB" },
    },
    svg("svg", attributes, area(peaks, "peak"), area(means, "mean")),
  );
}

function timeAxis({ start_s, end_s }) {
  const { values, decimals } = ticks(start_s, end_s, innerWidth < 700 ? 5 : 12, { isTime: true });
  const label = (time) => {
    const left = percent((time - start_s) / (end_s - start_s));
    return h("span", { style: { left } }, clock(time, decimals));
  };
  return h("div.time-axis", { "aria-hidden": "true" }, values.map(label));
}
