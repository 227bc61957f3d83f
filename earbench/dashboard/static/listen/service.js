// The listener's requests. Each is safe to repeat, so each is sent until the service answers.

import { keep, kept, link } from "./link.js";

/** Fired on the window, with the reason for waiting as `detail`, or null once it is over. */
export const WAITING = "waiting";

const SECRET_BYTES = 24;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const TIMEOUT_MS = 20_000;
const AUDIO_TIMEOUT_MS = 300_000;

export function welcome() {
  return call("GET", "/test");
}

export function join() {
  if (!kept.secret) {
    const bytes = crypto.getRandomValues(new Uint8Array(SECRET_BYTES));
    keep({ secret: btoa(String.fromCharCode(...bytes)) });
  }
  return call("PUT", "", { participant: link.participant });
}

/** Where the listener left off, once any answer that was on its way is in. Null if new. */
export async function resume() {
  if (!kept.secret) return null;
  try {
    return await (kept.unsent ? answer(kept.unsent.number, kept.unsent.values) : call("GET", ""));
  } catch (error) {
    if (error.code === "not_joined") return null;
    if (isWrongAnswer(error)) return call("GET", "");
    throw error;
  }
}

export async function answer(number, values) {
  keep({ unsent: { number, values } });
  try {
    return await call("PUT", `/trials/${number}`, { values });
  } finally {
    keep({ unsent: null });
  }
}

/** The ears' check and the practice trap must be answered rightly. */
export function isWrongAnswer(error) {
  return ["wrong_ears", "wrong_count"].includes(error.code);
}

export function audioOf(number, rate) {
  return call("GET", `/trials/${number}/audio?rate=${rate}`);
}

export function withdraw() {
  return call("DELETE", "");
}

async function call(method, path, document) {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const outcome = await attempt(method, path, document).catch(() => ({ isPassing: true }));
    const { content, problem, isPassing } = outcome;
    dispatchEvent(new CustomEvent(WAITING, { detail: isPassing ? (problem ?? {}) : null }));
    if (!isPassing && problem) throw Object.assign(new Error(problem.detail), problem);
    if (!isPassing) return content;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

async function attempt(method, path, document) {
  const isAudio = path.includes("/audio");
  const response = await fetch(`v1/listener${path}`, {
    method,
    headers: {
      "Content-Type": "application/json",
      "Earbench-Key": encodeURIComponent(link.key),
      "Earbench-Listener": kept.secret ?? "",
    },
    body: JSON.stringify(document),
    signal: AbortSignal.timeout(isAudio ? AUDIO_TIMEOUT_MS : TIMEOUT_MS),
  });
  if (response.status === 204) return {};
  if (response.ok) return { content: await (isAudio ? response.arrayBuffer() : response.json()) };
  return { problem: await response.json(), isPassing: response.status >= 429 };
}
