// Calls the public API or, in a report, reads its recorded answers.
// A path is the list of its segments after /v1.

import { bytesOf, report } from "./embedded.js";
import { currentToken } from "./token.js";

export const SIGN_IN_NEEDED = "sign-in-needed";
/** The pause before anything is asked for again. */
export const PAUSE_MS = 3000;

/** The service could not be reached, so the same request may succeed later. */
export class Outage extends Error {}

const recorded = new Map(report?.answers.map((each) => [urlOf(each.path, each.query), each]));

export async function get(path, query) {
  return documentIn(await request(path, query));
}

export async function post(path, query, form) {
  await Promise.all([...(form?.values() ?? [])].map(checkUnchanged));
  return documentIn(await request(path, query, { method: "POST", body: form }));
}

export async function remove(path) {
  await request(path, {}, { method: "DELETE" });
}

/** A browser will not send a file that was saved after it was chosen, and gives no reason. */
export async function checkUnchanged(field) {
  if (!(field instanceof File)) return;
  try {
    await field.slice(0, 1).arrayBuffer();
  } catch (cause) {
    throw new Error(`${field.name} has changed or moved. Choose it again.`, { cause });
  }
}

export function put(path, document) {
  return sendJson("PUT", path, document);
}

export function postJson(path, document) {
  return sendJson("POST", path, document);
}

async function sendJson(method, path, document) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(document);
  return documentIn(await request(path, {}, { method, headers, body }));
}

async function documentIn(response) {
  try {
    return await response.json();
  } catch (cause) {
    throw new Outage("The service's answer was cut short.", { cause });
  }
}

/** Always true of a service. Pages leave out the links and controls that a report cannot serve. */
export function canGet(path, query) {
  return !report || recorded.has(urlOf(path, query));
}

export async function request(path, query, options = {}) {
  const url = urlOf(path, query);
  if (report) return replay(url, path.at(-1) === "audio");

  const response = await send(url, currentToken(), options);
  if (response.status === 401) dispatchEvent(new Event(SIGN_IN_NEEDED));
  return checked(response);
}

export async function tryToken(token) {
  await checked(await send(urlOf(["studies"], { limit: 1 }), token, {}));
}

/** Empty values are left out, and a list repeats its key. */
export function queryString(query = {}) {
  const entries = Object.entries(query)
    .flatMap(([key, values]) => [values].flat().map((value) => [key, value]))
    .filter(([, value]) => value !== null && value !== undefined && value !== "");
  const parameters = new URLSearchParams(entries);
  parameters.sort();
  return entries.length ? `?${parameters}` : "";
}

function urlOf(path, query) {
  return `v1/${path.map(encodeURIComponent).join("/")}${queryString(query)}`;
}

async function send(url, token, options) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    return await fetch(url, { ...options, headers });
  } catch (cause) {
    throw new Outage("The service did not answer.", { cause });
  }
}

async function checked(response) {
  if (response.ok) return response;
  const isProblem = response.headers.get("Content-Type") === "application/problem+json";
  if (isProblem) throw new Error((await response.json()).detail);
  // The service's own errors are all problem documents, so this one is a proxy's.
  const Kind = response.status >= 500 ? Outage : Error;
  throw new Kind(`The service answered with status ${response.status}.`);
}

function replay(url, isAudio) {
  const answer = recorded.get(url);
  if (!answer && isAudio) {
    throw new Error("Of a long item, a report holds only the start and the worst events.");
  }
  if (!answer) throw new Error("This report does not include that.");
  return new Response(answer.text ?? bytesOf(answer.base64));
}
