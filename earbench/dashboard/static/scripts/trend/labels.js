// Short names for a series' runs, to stand under a chart. No two runs get the same one.

import { shortCommit } from "../format.js";

const SHORT = 12;

export function labelsOf(runs) {
  const commits = runs.map(({ commit }) => commit && shortCommit(commit));
  const lastParts = runs.map(({ study }) => study.split("/").at(-1));
  const names = [commits, lastParts].find(areDistinct) ?? runs.map(({ study }) => study);
  if (names.every((name) => name.length <= SHORT)) return names;

  const own = withoutSharedWords(names);
  const longest = Math.max(...own.map((name) => name.length));
  for (let length = SHORT; length < longest; length += 2) {
    const cut = own.map((name) => shortened(name, length));
    if (areDistinct(cut)) return cut;
  }
  return own;
}

function areDistinct(names) {
  return names.every(Boolean) && new Set(names).size === names.length;
}

/** Drops the words with which all of the names start or end. */
function withoutSharedWords(names) {
  let words = names.map((name) => name.split(/(?=[-_/ ])/));
  const isShared = (at) => words.every((each) => each[1] && each.at(at) === words[0].at(at));
  while (isShared(0)) words = words.map((each) => each.slice(1));
  while (isShared(-1)) words = words.map((each) => each.slice(0, -1));
  const rest = words.map((each) => each.join("").replace(/^[-_/ ]/, ""));
  return areDistinct(rest) ? rest : names;
}

function shortened(name, length) {
  if (name.length <= length) return name;
  return `${name.slice(0, length / 2)}…${name.slice(1 - length / 2)}`;
}
