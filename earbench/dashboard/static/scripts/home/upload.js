// Sends many audio files, a few to a request.

import { checkUnchanged, post } from "../api.js";

const FILES_IN_A_REQUEST = 100;
const BYTES_IN_A_REQUEST = 16_000_000;

// So that a second try, as after a cut in the network, sends only what is left.
const sent = new WeakMap();

/** Gives each file's hash. `onProgress` gets the number of files sent, and of all. */
export async function upload(files, onProgress) {
  const left = files.filter((file) => !sent.has(file));
  let done = files.length - left.length;
  for (const group of groupsOf(left)) {
    onProgress(done, files.length);
    const body = new FormData();
    for (const file of group) body.append("file", file, file.name);
    const { sha256 } = await post(["audio"], {}, body);
    group.forEach((file, place) => sent.set(file, sha256[place]));
    done += group.length;
  }
  return new Map(files.map((file) => [file, sent.get(file)]));
}

export async function textOf(file) {
  await checkUnchanged(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()).trim();
  } catch (cause) {
    throw new Error(`${file.name} is not UTF-8 text.`, { cause });
  }
}

function* groupsOf(files) {
  let [group, bytes] = [[], 0];
  for (const file of files) {
    const isFull = group.length === FILES_IN_A_REQUEST || bytes + file.size > BYTES_IN_A_REQUEST;
    if (isFull && group.length) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(file);
    bytes += file.size;
  }
  if (group.length) yield group;
}
