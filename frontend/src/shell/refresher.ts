import type { Query, QueryClient } from "@tanstack/react-query";

const SHORTEST_REST = 1500;
/** A slow screen is refreshed less often, so that an open tab never keeps the server busy. */
const REST_PER_WORK = 4;

export const isData = (query: Query) => !["activity", "session"].includes(String(query.queryKey[0]));

/** Returns a function that asks for a refresh. Requests made during one are answered together by the next. */
export function createRefresher(client: QueryClient): () => Promise<void> {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      const began = Date.now();
      // A reply on its way may predate the change and would be taken as fresh, so it is let in first.
      await client.refetchQueries({ predicate: isData, fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ predicate: isData }, { cancelRefetch: false });
      const rest = Math.max(SHORTEST_REST, (Date.now() - began) * REST_PER_WORK);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    busy = false;
  };
}
