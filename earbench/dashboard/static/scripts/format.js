// Numbers, counts and times as the pages write them.

export const NONE = "–";
// Anything less is taken for a rounding error.
const SMALLEST = 1e-9;

export function fixed(value, decimals = 2) {
  if (value === null || value === undefined) return NONE;
  const text = value.toFixed(decimals);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

export function signed(value, decimals = 2) {
  const text = fixed(value, decimals);
  return Number(text) > 0 ? `+${text}` : text;
}

export function span(interval, write = fixed) {
  return interval ? interval.map((end) => write(end)).join(" to ") : NONE;
}

/** One number of decimals for a whole column, which gives its median two digits or more. */
export function decimalsFor(values) {
  const sizes = values.map((value) => Math.abs(value ?? 0)).filter((size) => size >= SMALLEST);
  if (!sizes.length) return 3;
  sizes.sort((a, b) => a - b);
  const [median, largest] = [sizes[Math.floor(sizes.length / 2)], sizes.at(-1)];
  const usual = largest >= 1000 ? 0 : largest >= 30 ? 1 : largest > 1 ? 2 : 3;
  const digits = largest < 0.01 ? 3 : 2;
  return Math.max(usual, digits - 1 - Math.floor(Math.log10(median)));
}

/** `decimals`, or as many more as it takes to write two values differently. */
export function decimalsApart(one, other, decimals) {
  const differ = Math.abs(one - other) >= SMALLEST;
  while (differ && fixed(one, decimals) === fixed(other, decimals)) decimals += 1;
  return decimals;
}

export function fixedApart(one, other, decimals) {
  return [one, other].map((value) => fixed(value, decimalsApart(one, other, decimals)));
}

export function whole(count) {
  return count.toLocaleString("en");
}

export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function moment(timestamp) {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function clock(seconds, decimals = 2) {
  const rounded = Number(seconds.toFixed(decimals));
  const [within, fraction] = (rounded % 60).toFixed(decimals).split(".");
  return `${Math.floor(rounded / 60)}:${within.padStart(2, "0")}${fraction ? `.${fraction}` : ""}`;
}

export function shortCommit(commit) {
  return /^[0-9a-f]{12,}$/.test(commit) ? commit.slice(0, 8) : commit;
}

export function percent(share) {
  return `${100 * share}%`;
}
