import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client";

export function useNamespaces(kind?: "dataset" | "job", enabled = true, hidden = false) {
  return useQuery({
    queryKey: ["namespaces", kind, hidden],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/namespaces", { params: { query: { kind, hidden, limit: 1000 } }, signal })),
    select: (page) => page.results,
    enabled,
  });
}
