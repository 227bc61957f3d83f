// Plays the old build against the new one, around an item's worst new event.

import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { isStereo, partIn } from "../item/parts.js";
import { Player } from "../item/player.js";
import { Timeline } from "../item/timeline.js";
import { checkbox, segmented } from "../parts/controls.js";
import { failure } from "../parts/notices.js";
import { Panel } from "../parts/panel.js";

// The old build takes the reference's place in the player and the pictures.
const TITLES = { reference: "Old build", degraded: "New build" };
const AROUND_S = 1;

export class BuildsPanel extends Panel {
  #player = null;

  constructor(signal) {
    super("Old against new");
    signal.addEventListener("abort", () => this.#player?.close());
  }

  play({ study, baseline }, { item, baseline_item, events }) {
    const paths = [
      ["studies", baseline.name, "items", baseline_item],
      ["studies", study.name, "items", item],
    ];
    this.show({ paths, event: events[0] }, (inputs) => this.#render(inputs));
  }

  stop() {
    if (this.#player?.isPlaying) this.#player.toggle();
  }

  async #render({ paths, event }) {
    const [oldPath, newPath] = paths;
    const item = await get(newPath);
    const part = partIn(item, new URLSearchParams(event));
    const window = event ? windowAround(event, item.diagnostics.reference_seconds) : {};
    const [before, after] = await Promise.all(
      paths.map((path) => get([...path, "spectrograms"], { ...part, ...window })),
    );

    const trouble = h("div.outcome");
    const play = h("button.primary.play", { onclick: () => player.toggle() }, "Play");
    const player = new Player(newPath, {
      against: oldPath,
      onMove: () => {
        play.textContent = player.isPlaying ? "Pause" : "Play";
        timeline.showPosition(player.position);
      },
      onFailure: (error) => replace(trouble, failure(error)),
    });
    const timeline = new Timeline(
      { ...after, reference: before.degraded, distance_db: [] },
      {
        hasReference: true,
        titles: TITLES,
        onSeek: (at) => player.seek(at),
        onSelect: (at) => player.seek(at),
      },
    );
    const listenTo = (side) => {
      player.listenTo(side);
      this.element.dataset.side = side;
    };
    this.#player?.close();
    this.#player = player;
    timeline.paint(0);
    player.setSource(isStereo(item) ? { stereo: true, play: part.play } : part);
    player.setWindow(after);
    listenTo("degraded");

    const transport = h(
      "div.transport",
      {},
      play,
      segmented("Build", Object.entries(TITLES), "degraded", listenTo),
      checkbox("Loop", (isOn) => player.setLooping(isOn)),
    );
    const at = event ? `, around ${event.start_s.toFixed(2)} s` : "";
    return { about: `${item.name}${at}.`, body: [transport, trouble, timeline.element] };
  }
}

/** An event may lie just outside the reference, whose clock the pictures are on. */
function windowAround({ start_s, end_s }, seconds) {
  return {
    start_s: Math.max(Math.min(start_s, seconds) - AROUND_S, 0).toFixed(3),
    end_s: (Math.max(end_s, 0) + AROUND_S).toFixed(3),
  };
}
