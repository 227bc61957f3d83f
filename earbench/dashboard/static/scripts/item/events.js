// The faults that have a place in time: a list to jump from, and marks on the timeline.

import { h } from "../dom.js";
import { clock, counted, fixed, percent, whole } from "../format.js";
import { empty, footnote } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { numbers, table } from "../parts/table.js";
import { lane } from "./lanes.js";
import { channelName } from "./parts.js";

const MOST_NAMED = 5;

/** Null if no measure looked for events. `onJump` is absent if the item cannot be heard. */
export function eventsPanel(item, onJump) {
  const { events, more_events } = item;
  if (!events) return null;
  if (!events.length) {
    return panel({ title: "Events", body: empty("No fault stands out at any one moment.") });
  }
  const parts = item.diagnostics?.parts ?? [];
  const jump = (event) =>
    h("button", { "aria-label": `Go to ${label(event)}`, onclick: () => onJump(event) }, "Go to");
  const columns = [
    { heading: "Kind", cell: kindOf },
    numbers("Start", ({ start_s }) => moment(start_s)),
    numbers("Lasts", lengthOf, { kind: "number minor" }),
    parts.some(({ channel }) => channel > 0) && {
      heading: "Channel",
      cell: ({ channel }) => channelName(item, channel),
    },
    parts.some(({ play }) => play > 0) && numbers("Occurrence", ({ play }) => play + 1),
    numbers("Severity", ({ severity }) => fixed(severity), { sortBy: ({ severity }) => severity }),
    onJump && numbers("Listen", jump, { kind: "number pinned" }),
  ];
  return panel({
    title: "Events",
    about: "Severity runs from 0, only just an event, to 1.",
    body: [
      table({ label: "Events of this item", columns, rows: events }),
      more_events > 0 && footnote(`${counted(more_events, "milder event")} not listed.`),
    ],
  });
}

/** An event outside the reference is marked at the end that it lies beyond. */
export function eventLane({ start_s, end_s, seconds }, events, onJump) {
  const share = (time) => (Math.min(Math.max(time, 0), seconds) - start_s) / (end_s - start_s);
  const mark = (event) => {
    const [from, to] = [share(event.start_s), share(event.end_s)];
    if (to < 0 || from > 1) return null;
    const left = Math.max(from, 0);
    return h("button.event", {
      title: label(event),
      "aria-label": label(event),
      style: {
        left: `min(${percent(left)}, 100% - var(--narrowest))`,
        width: percent(Math.min(to, 1) - left),
        opacity: 0.45 + 0.55 * (event.severity ?? 0),
      },
      onclick: () => onJump(event),
    });
  };
  return lane({ title: "Events", kind: "events" }, events.map(mark));
}

/** Offers the longest of the sounds that the aligned view does not hold. */
export function leftOutNotice(sounds, onJump) {
  if (!sounds.length) return null;
  const seconds = ({ start_s, end_s }) => end_s - start_s;
  const longest = sounds
    .toSorted((one, other) => seconds(other) - seconds(one))
    .slice(0, MOST_NAMED);
  const button = (sound) =>
    h("button.small", { onclick: () => onJump(sound) }, `${lengthOf(sound)} of ${label(sound)}`);
  return h(
    "div.notice.warn.left-out",
    {},
    h("span", {}, "Alignment leaves this out. Hear it as recorded:"),
    sounds.filter((sound) => longest.includes(sound)).map(button),
    sounds.length > MOST_NAMED && `and ${whole(sounds.length - MOST_NAMED)} more`,
  );
}

function lengthOf({ start_s, end_s }) {
  return `${fixed(1000 * (end_s - start_s), 0)} ms`;
}

function kindOf({ kind }) {
  return kind.replace("_", " ");
}

function label(event) {
  return `${kindOf(event)} at ${moment(event.start_s)}`;
}

function moment(seconds) {
  return seconds < 0 ? `−${clock(-seconds)}` : clock(seconds);
}
