// An item: hear it, see where it differs, and read its scores.

import { addresses, currentAddress } from "../address.js";
import { canGet, get } from "../api.js";
import { h, replace } from "../dom.js";
import { pageHeading } from "../parts/heading.js";
import { empty, failure, warning } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { Watch } from "../parts/watch.js";
import { eventsPanel } from "./events.js";
import { diagnosticsPanel, ratingsPanel, scoresPanel } from "./figures.js";
import { ListeningPanel } from "./listening.js";
import { partIn } from "./parts.js";

export async function itemPage([study, name], signal) {
  const path = ["studies", study, "items", name];
  const [above, player, below] = [h("div.stack"), new Slot(), h("div.stack")];
  let listening = null;
  let replaced = new AbortController();

  function draw(item) {
    replace(
      above,
      pageHeading({
        trail: [[study, addresses.backToStudy(study)]],
        title: name,
        details: [item.condition, ...Object.entries(item.tags).map((tag) => tag.join(": "))],
      }),
      item.error && failure(item.error),
      item.warnings.map((text) => warning(text)),
    );
    // New votes or another score should not stop what is playing.
    const { reference, degraded, options, diagnostics, events, error } = item;
    player.showNow([reference, degraded, options, diagnostics, events, error], () =>
      playerOf(item),
    );
    replace(
      below,
      eventsPanel(item, listening && ((event) => listening.jumpTo(event))),
      h(
        "div.columns.with-aside",
        {},
        scoresPanel(item),
        h("div.stack", {}, ratingsPanel(item), diagnosticsPanel(item)),
      ),
    );
  }

  function playerOf(item) {
    replaced.abort();
    replaced = new AbortController();
    const obstacle = obstacleToListening(item, path);
    const ending = AbortSignal.any([signal, replaced.signal]);
    listening = obstacle ? null : new ListeningPanel(path, item, ending);
    listening?.update(currentAddress().query);
    return listening?.element ?? panel({ title: "Listen", body: empty(obstacle) });
  }

  await new Watch(signal).start(() => get(path), draw);
  const element = h("div.stack", {}, above, player.element, below);
  return { title: name, element, update: (query) => listening?.update(query) };
}

function obstacleToListening(item, path) {
  if (!item.degraded) return "This item has no audio.";
  if (item.error) return "This pair could not be analysed.";
  if (!canGet([...path, "spectrograms"], partIn(item))) {
    return "This report holds no audio of this item. The option --audio adds it.";
  }
  return null;
}
