import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { routes } from "../../routes";

export type Hit = Schemas["Hit"];
export type HitGroup = Schemas["HitGroup"];

/** In the order that equally good groups are shown. */
export const KIND_TITLES: Record<Hit["kind"], string> = {
  dataset: "Datasets",
  pipeline: "Pipelines",
  job: "Jobs",
  node: "Pipeline steps",
  column: "Columns",
  run: "Runs",
};
export const KINDS = Object.keys(KIND_TITLES) as Hit["kind"][];

const MATCHES = ["exact", "prefix", "fragment"];

/** The group with the best match comes first, so that Enter opens what was most likely meant. */
export function rankGroups(groups: HitGroup[]): HitGroup[] {
  // A key column is named after its table, so a column has to match better than a table to lead.
  const rank = ({ kind, results }: HitGroup) =>
    MATCHES.indexOf(results[0]?.match ?? "fragment") + Number(kind === "column");
  return groups.toSorted((a, b) => rank(a) - rank(b) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

export function searchQuery(q: string, limit: number, hidden = false) {
  return queryOptions({
    queryKey: ["search", q.trim(), limit, hidden],
    async queryFn({ signal }) {
      const found = await unwrap(
        api.GET("/api/search", { params: { query: { q: q.trim(), limit, hidden } }, signal }),
      );
      return { ...found, groups: rankGroups(found.groups) };
    },
    enabled: q.trim() !== "",
    placeholderData: keepPreviousData,
  });
}

export const groupCount = (group: HitGroup) => formatNumber(group.count) + (group.count_capped ? "+" : "");

export const hitKey = (hit: Hit) => `${hit.kind} ${hit.id} ${encodeURIComponent(hit.name)}`;

export function hitLink({ kind, id, name }: Pick<Hit, "kind" | "id" | "name">): string {
  if (kind === "column") return routes.dataset(id, { tab: "columns", col: name });
  return kind === "node" ? routes.pipelineNode(id, name) : routes[kind](id);
}

export function hitLineageLink(hit: Pick<Hit, "kind" | "id" | "name">): string {
  if (hit.kind === "node") return hitLink(hit);
  if (hit.kind === "column") return routes.column(hit.id, hit.name);
  const kinds = { dataset: "dataset", pipeline: "job", job: "job", run: "run" } as const;
  return routes.lineage(kinds[hit.kind], hit.id);
}
