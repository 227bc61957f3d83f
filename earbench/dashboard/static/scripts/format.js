// Numbers, counts and times as the pages write them.

export const NONE = "–";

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

/** One number of decimals for a whole column, so that its digits line up. */
export function decimalsFor(values) {
  const largest = Math.max(0, ...values.map((value) => Math.abs(value ?? 0)));
  if (largest >= 1000) return 0;
  if (largest >= 30) return 1;
  return largest > 1 ? 2 : 3;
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
