// What a study's page stands on. It is asked for in full only when the study has changed.

import { get } from "../api.js";

/**
 * Gives a function that loads { study, batch, facets, edition }. The figures are drawn again for
 * each new `edition`, which waits for the end of a batch.
 */
export function stateLoader(name) {
  const path = ["studies", name];
  let known = null;
  return async () => {
    const { revision } = await get([...path, "revision"]);
    if (revision === known?.edition && !known.study.pending) return known;

    const [study, batches] = await Promise.all([
      get(path),
      get([...path, "batches"], { limit: 1 }),
    ]);
    const { facets, edition } =
      known && study.pending
        ? known
        : { facets: { ...(await get([...path, "facets"])), path }, edition: revision };
    known = { study, batch: batches.items[0], facets, edition };
    return known;
  };
}
