// Plays the old build against the new one, around an item's worst new event.

import { get } from "../api.js";
import { h } from "../dom.js";
import {
  CLOCKS,
  RECORDED,
  asRecorded,
  leftOut,
  recordedTime,
  secondsOn,
  whereHeard,
  windowAround,
} from "../item/clocks.js";
import { Deck } from "../item/deck.js";
import { heardPart, partIn } from "../item/parts.js";
import { shifted } from "../item/player.js";
import { Timeline } from "../item/timeline.js";
import { segmented } from "../parts/controls.js";
import { footnote } from "../parts/notices.js";
import { panel } from "../parts/panel.js";

// The old build takes the reference's place in the player and the pictures.
const TITLES = { reference: "Old build", degraded: "New build" };

export class BuildsPanel {
  #deck;
  #about = h("span");
  #views = segmented("View", CLOCKS, "", (view) => this.#show(view));
  #shown = null;

  constructor(signal) {
    this.#deck = new Deck({ titles: TITLES, controls: this.#views, signal });
    this.element = panel({
      title: "Old against new",
      about: this.#about,
      body: [this.#deck.element, footnote("Space plays, X switches, and the arrow keys seek.")],
    });
  }

  /** The `reason` changes if the item is submitted again, which loads it anew. */
  play({ study, baseline }, { item, baseline_item, events: [event], reason }) {
    const paths = [
      ["studies", baseline.name, "items", baseline_item],
      ["studies", study.name, "items", item],
    ];
    if (JSON.stringify({ paths, event, reason }) === JSON.stringify(this.#shown)) return;
    this.#shown = { paths, event, reason };
    this.#about.textContent = event ? `${item}, around ${event.start_s.toFixed(2)} s.` : `${item}.`;
    this.stop();
    this.#show(null);
  }

  stop() {
    if (this.#deck.player.isPlaying) this.#deck.player.toggle();
  }

  /** With no `view` chosen, it takes the one in which the fault is heard. */
  #show(view) {
    const { player } = this.#deck;
    this.#deck.show(
      { ...this.#shown, view },
      (inputs) => loadBuilds(inputs, (at) => player.seek(at)),
      ({ timeline, source }) => {
        timeline.paint(0);
        player.seek(0);
        this.#views.querySelector(`[value="${source.query.clock ?? ""}"]`).checked = true;
      },
    );
  }
}

async function loadBuilds({ paths: [oldPath, path], event, view }, seek) {
  const [old, item] = await Promise.all([get(oldPath), get(path)]);
  const [oldPart, part] = [old, item].map((each) => partIn(each, new URLSearchParams(event)));
  const hasNewSounds = leftOut(item, part).length > leftOut(old, oldPart).length;
  const needsRecorded = event ? whereHeard(item, event).clock : hasNewSounds;
  const clock = (view ?? needsRecorded) ? RECORDED : null;
  const place = event && (clock ? asRecorded(item, event) : event);
  const window = place ? windowAround(place, secondsOn(clock, item) ?? Infinity) : {};
  // As recorded, each build has its own delay. They are put in step just before the fault.
  const moment = Math.max((event?.start_s ?? 0) - 0.1, 0);
  const shift_s = clock ? recordedTime(old, oldPart, moment) - recordedTime(item, part, moment) : 0;

  const after = await get([...path, "spectrograms"], { ...part, ...window, clock });
  const before = await get([...oldPath, "spectrograms"], {
    ...oldPart,
    ...shifted(after, shift_s),
    clock,
    columns: after.columns,
  });
  const timeline = new Timeline(
    { ...after, reference: before.degraded, distance_db: [] },
    { titles: TITLES, onSeek: seek, onSelect: seek },
  );
  const sourceOf = (path, item, part) => ({
    path,
    query: { ...heardPart(item, part), clock },
    version: item.degraded.sha256,
  });
  const against = { ...sourceOf(oldPath, old, oldPart), shift_s };
  return { timeline, source: { ...sourceOf(path, item, part), against } };
}
