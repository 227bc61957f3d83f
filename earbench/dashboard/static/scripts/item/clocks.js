// An item is shown aligned, on the reference's clock, or as recorded, on the degraded file's.
// Alignment leaves out whatever the reference has no place for, so that is heard as recorded.

import { diagnosticsOf } from "./parts.js";

export const RECORDED = "degraded";
export const CLOCKS = [
  ["", "Aligned"],
  [RECORDED, "As recorded"],
];

const SHORTEST_INSERTION_MS = 10;
// How far an event may be from the jump in delay that it reports.
const NEAR_S = 0.05;
const AROUND_S = 0.75;
const UNSCORED = { delay_ms: 0, delay_changes: [], drift_ppm: 0 };

/** Where a moment of the reference lies in the degraded file. `part` is { channel, play }. */
export function recordedTime(item, part, seconds) {
  const { delay_ms, delay_changes: changes, drift_ppm } = diagnosticsOf(item, part) ?? UNSCORED;
  const first = changes.length ? changes[0].delay_ms - changes[0].jump_ms : delay_ms;
  const delay = changes.findLast(({ time_s }) => time_s <= seconds)?.delay_ms ?? first;
  return (seconds + delay / 1000) * (1 + drift_ppm / 1e6);
}

/** An event on the degraded file's clock, with any audio that was inserted there. */
export function asRecorded(item, event) {
  return {
    ...event,
    clock: RECORDED,
    start_s: recordedTime(item, event, event.start_s - NEAR_S) + NEAR_S,
    end_s: recordedTime(item, event, event.end_s + NEAR_S) - NEAR_S,
  };
}

/** An event on the clock on which all of it is heard. */
export function whereHeard(item, event) {
  const { start_s, end_s, kind } = event;
  const isNear = ({ time_s }) => start_s - NEAR_S < time_s && time_s < end_s + NEAR_S;
  const isLeftOut = kind === "outside_speech" || insertions(item, event).some(isNear);
  return isLeftOut ? asRecorded(item, event) : event;
}

/** The sounds of a channel and play that alignment leaves out, on the degraded file's clock. */
export function leftOut(item, part) {
  if (!(item.reference && item.diagnostics)) return [];
  const inserted = insertions(item, part).map(({ time_s, jump_ms }) => {
    const end_s = recordedTime(item, part, time_s);
    return { kind: "inserted audio", start_s: end_s - jump_ms / 1000, end_s };
  });
  const outside = item.diagnostics.outside_sounds
    .filter(({ channel }) => channel === (part.channel ?? channel))
    .map(({ start_s, end_s }) => ({ kind: "sound outside", start_s, end_s }));
  return [...inserted, ...outside]
    .map((sound) => ({ ...sound, ...part, clock: RECORDED }))
    .sort((one, other) => one.start_s - other.start_s);
}

/** A window with a little to either side, in a file that lasts `seconds`. */
export function windowAround({ start_s, end_s }, seconds) {
  return {
    start_s: Math.max(Math.min(start_s, seconds) - AROUND_S, 0).toFixed(3),
    end_s: Math.min(Math.max(end_s, 0) + AROUND_S, seconds).toFixed(3),
  };
}

export function secondsOn(clock, { diagnostics: found }) {
  return clock === RECORDED ? found?.degraded_seconds : found?.reference_seconds;
}

function insertions(item, part) {
  const changes = (diagnosticsOf(item, part) ?? UNSCORED).delay_changes;
  return changes.filter(({ jump_ms }) => jump_ms >= SHORTEST_INSERTION_MS);
}
