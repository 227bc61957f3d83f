// What the signed-in token may do, so that no page offers what the service would refuse.

import { get } from "./api.js";
import { report } from "./embedded.js";

// Each may do all that those before it may.
const ROLES = ["read", "write", "admin"];

let role = "read";

/** Runs before any page is drawn. */
export async function loadRole() {
  if (!report) ({ role } = await get(["caller"]));
}

export function may(needed) {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
