// The link that the page was opened with, and what the browser keeps for it between visits.

const PARTICIPANT_FIELDS = ["PROLIFIC_PID", "workerId", "participant"];

// A crowd platform may add its fields before the "#" or after the key.
const [key, ...added] = location.hash.slice(1).split(/[?&]/);
const fields = new URLSearchParams([location.search.slice(1), ...added].join("&"));

export const link = {
  key,
  participant: PARTICIPANT_FIELDS.map((name) => fields.get(name)).find(Boolean) ?? null,
};

const STORED_AS = `earbench listener ${link.key} ${link.participant}`;

/** { secret, unsent }. With storage blocked, the test still works until the page is closed. */
export const kept = read();

export function keep(changes) {
  Object.assign(kept, changes);
  try {
    localStorage.setItem(STORED_AS, JSON.stringify(kept));
  } catch {
    // See `kept`.
  }
}

function read() {
  try {
    return JSON.parse(localStorage.getItem(STORED_AS)) ?? {};
  } catch {
    return {};
  }
}
