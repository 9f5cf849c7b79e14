import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "../../api/client";
import { isData } from "../../shell/refresher";

/** The generated type takes a field with a default to be required. */
export type HidingBody = Partial<Schemas["HidingBody"]>;

/** It stays pending until what is on screen has followed. */
export function useSetHidden() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: HidingBody) => unwrap(api.PUT("/api/hiding", { body: body as Schemas["HidingBody"] })),
    onSuccess: () => client.invalidateQueries({ predicate: isData }),
  });
}

/** Null if the namespace is not hidden. */
export function useNamespaceHiding(kind: "dataset" | "job", namespace: string) {
  return useQuery({
    queryKey: ["hidings", kind, namespace],
    queryFn: async ({ signal }) => {
      const query = { kind: `${kind}_namespace`, namespace } as const;
      return (await unwrap(api.GET("/api/hidings", { params: { query }, signal }))).results[0] ?? null;
    },
    enabled: namespace !== "",
  });
}

/** A hidden namespace has nothing else to list, so its page shows what is hidden. */
export function useIsHiddenNamespace(kind: "dataset" | "job", namespace: string) {
  return Boolean(useNamespaceHiding(kind, namespace).data);
}

export type Listing = "/api/datasets" | "/api/jobs" | "/api/pipelines" | "/api/runs";

/** How many hidden rows match a list's filter. It is asked for only where anything is hidden. */
export function useHiddenCount(path: Listing, filter: object, query = () => filter) {
  const any = useQuery({
    queryKey: ["hidings", "any"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/hidings", { params: { query: { limit: 1 } }, signal })),
  });
  const isAny = Boolean(any.data?.results.length);
  const count = useQuery({
    queryKey: ["hidden", path, filter],
    queryFn: async ({ signal }) => {
      const params = { query: { ...query(), hidden: false, limit: 1 } };
      return (await unwrap(api.GET(path as "/api/jobs", { params, signal }))).hidden;
    },
    enabled: isAny,
    placeholderData: keepPreviousData,
  });
  return isAny ? count.data : undefined;
}
