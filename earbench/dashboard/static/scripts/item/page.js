// An item: hear it, see where it differs, and read its scores.

import { addresses } from "../address.js";
import { canGet, get } from "../api.js";
import { h } from "../dom.js";
import { pageHeading } from "../parts/heading.js";
import { empty, failure, warning } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { eventsPanel } from "./events.js";
import { diagnosticsPanel, ratingsPanel, scoresPanel } from "./figures.js";
import { ListeningPanel } from "./listening.js";
import { partIn } from "./parts.js";

export async function itemPage([study, name], signal) {
  const path = ["studies", study, "items", name];
  const item = await get(path);
  const obstacle = obstacleToListening(item, path);
  const listening = obstacle ? null : new ListeningPanel(path, item, signal);
  const element = h(
    "div.stack",
    {},
    pageHeading({
      trail: [[study, addresses.backToStudy(study)]],
      title: name,
      details: [item.condition, ...Object.entries(item.tags).map((tag) => tag.join(": "))],
    }),
    item.error && failure(item.error),
    item.warnings.map((text) => warning(text)),
    listening?.element ?? panel({ title: "Listen", body: empty(obstacle) }),
    eventsPanel(item, listening && ((event) => listening.jumpTo(event))),
    h(
      "div.columns.with-aside",
      {},
      scoresPanel(item),
      h("div.stack", {}, ratingsPanel(item), diagnosticsPanel(item)),
    ),
  );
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
