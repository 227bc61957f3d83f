// The channels and plays of an item. One of each is shown at a time, and the address says which.

import { chooseInPlace } from "../address.js";
import { canGet } from "../api.js";
import { clock } from "../format.js";
import { picker, segmented } from "../parts/controls.js";

const STEREO_NAMES = ["Left", "Right"];

export function isStereo({ diagnostics: found }) {
  const channels = Math.max(found?.reference_channels, found?.degraded_channels);
  return channels === 2 && found.parts.length > 0;
}

export function channelName(item, channel) {
  return isStereo(item) ? STEREO_NAMES[channel] : `Channel ${channel}`;
}

/** The { channel, play } that a query names, or the nearest. Empty if the item has only one. */
export function partIn(item, query) {
  const parts = item.diagnostics?.parts ?? [];
  const asked = (key) => (part) => String(part[key]) === query?.get(key);
  const ofChannel = parts.filter(asked("channel"));
  const among = ofChannel.length ? ofChannel : parts;
  const part = among.find(asked("play")) ?? among[0];
  return part ? { channel: part.channel, play: part.play } : {};
}

/** Stereo is heard as stereo, whichever channel is shown. */
export function heardPart(item, part) {
  return isStereo(item) ? { stereo: true, play: part.play } : part;
}

export function partChoosers(item, path, shown, { hasPlays }) {
  const parts = (item.diagnostics?.parts ?? []).filter(({ channel, play }) =>
    canGet([...path, "spectrograms"], { channel, play }),
  );
  const channels = [...new Set(parts.map(({ channel }) => channel))].map((channel) => [
    channel,
    channelName(item, channel),
  ]);
  const plays = parts
    .filter(({ channel }) => channel === shown.channel)
    .map(({ play, delay_ms }) => [play, `at ${clock(Math.max(delay_ms, 0) / 1000, 1)}`]);
  const chooser = isStereo(item) ? segmented : picker;
  return [
    channels.length > 1 &&
      chooser("Channel", channels, shown.channel, (channel) => chooseInPlace({ channel })),
    hasPlays &&
      plays.length > 1 &&
      picker("Occurrence", plays, shown.play, (play) => chooseInPlace({ play })),
  ];
}

/** The diagnostics of one channel and play, or those of the whole item. */
export function diagnosticsOf({ diagnostics: found }, { channel, play }) {
  return found?.parts.find((part) => part.channel === channel && part.play === play) ?? found;
}
