import { Download, Waypoints } from "lucide-react";
import { useState } from "react";

import type { QueryOf, Schemas } from "../../api/client";
import { EVIDENCE } from "../../graph/evidence";
import { LongTable } from "../../graph/LongTable";
import { POSSIBLY } from "../../graph/model/describe";
import { ownNamesAmong } from "../../graph/model/names";
import { formatNumber, plural } from "../../lib/format";
import { routes } from "../../routes";
import { Button } from "../../ui/Button";
import { Chip } from "../../ui/Chip";
import { EmptyState } from "../../ui/EmptyState";
import { FilterInput } from "../../ui/FilterInput";
import { Loaded } from "../../ui/Loaded";
import { Card } from "../../ui/Page";
import { PlatformIcon } from "../../ui/PlatformIcon";
import { RelativeTime } from "../../ui/RelativeTime";
import { StatusIcon } from "../../ui/Status";
import type { Column } from "../../ui/Table";
import { OwnerNames } from "../catalog/labels";
import { NameLink } from "../catalog/links";
import { HiddenEdges } from "../hiding/HiddenEdges";
import styles from "./lineage.module.css";
import { downloadUrl, useImpact } from "./queries";
import type { SetScope } from "./scope";
import { HiddenAssumed } from "./ScopeControls";

type Row = Schemas["ImpactRow"];
type Query = QueryOf<"/api/impact">;

function Path({ path }: Row) {
  const names = path.map((step) => step.name);
  return (
    <span className={styles.path} title={names.join(" → ")}>
      {names.map(ownNamesAmong(names)).join(" → ")}
    </span>
  );
}

function Weakest({ evidence, possible, direction }: Row) {
  if (possible) return <Chip tone="warning">{POSSIBLY[direction]}</Chip>;
  if (!evidence)
    return <span className="muted">{direction === "upstream" ? "Read directly" : "Written directly"}</span>;
  const { name, icon: Icon } = EVIDENCE[evidence];
  return (
    <span className={styles.withIcon}>
      <Icon size={14} aria-hidden />
      {name}
    </span>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    header: "Dataset",
    cell: ({ dataset }) => (
      <NameLink
        to={routes.lineage("dataset", dataset.id)}
        icon={<PlatformIcon platform={dataset.platform} />}
        name={dataset.name}
        detail={dataset.namespace}
      />
    ),
  },
  { header: "Distance", width: 80, align: "right", cell: (row) => Math.abs(row.distance) },
  { header: "Path", hideBelow: 960, cell: Path },
  { header: "Weakest evidence", width: 172, hideBelow: 480, cell: Weakest },
  { header: "Owners", width: 176, hideBelow: 720, cell: (row) => <OwnerNames owners={row.owners} /> },
  {
    header: "Last write",
    width: 136,
    hideBelow: 960,
    cell: ({ state, written_at }) => (
      <span className={styles.withIcon}>
        {state && <StatusIcon state={state} />}
        <RelativeTime time={written_at} />
      </span>
    ),
  },
];

function summarise({ results, truncated }: Schemas["Impact"], direction: Query["direction"]): string {
  const owners = new Set(results.flatMap((row) => row.owners.map((owner) => owner.name)));
  const possible = results.filter((row) => row.possible).length;
  return [
    `${truncated ? "The nearest " : ""}${plural(results.length, "dataset")} ${direction}`,
    possible > 0 && `${formatNumber(possible)} only through an assumed edge`,
    owners.size > 0 && plural(owners.size, "owner"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Everything on one side of the focus, at any distance. */
export function ImpactTable({ query, setScope }: { query: Query; setScope: SetScope }) {
  const impact = useImpact({ ...query, limit: 5000 });
  const [filter, setFilter] = useState("");
  const matches = ({ dataset, owners }: Row) =>
    [dataset.name, dataset.namespace, ...owners.map((owner) => owner.name)].some((text) =>
      text.toLowerCase().includes(filter.trim().toLowerCase()),
    );
  return (
    <Loaded query={impact} rows={6}>
      {(reply) => {
        const rows = reply.results.filter(matches);
        return (
          <>
            <div className={styles.tableHead}>
              <div>
                <h2>{query.direction === "upstream" ? "Where it comes from" : "What it affects"}</h2>
                <p className="muted">{summarise(reply, query.direction)}</p>
              </div>

              <FilterInput label="Filter by name or owner" value={filter} onChange={setFilter} />
              <Button icon={Download} onClick={() => location.assign(downloadUrl("/api/impact.csv", query))}>
                Download CSV
              </Button>
            </div>
            <HiddenAssumed count={reply.hidden_assumed} setScope={setScope} />
            <HiddenEdges count={reply.hidden_edges} />
            {rows.length > 0 ? (
              <LongTable label="Impact" columns={COLUMNS} rows={rows} rowKey={(row) => row.dataset.id} />
            ) : (
              <Card>
                <EmptyState
                  icon={Waypoints}
                  title={reply.results.length ? "Nothing matches this filter" : `Nothing ${query.direction}`}
                >
                  {!reply.results.length &&
                    (reply.hidden_assumed
                      ? "Only assumed edges lead on from here."
                      : reply.hidden_edges
                        ? "Only hidden edges lead on from here."
                        : "No lineage was reported on this side.")}
                </EmptyState>
              </Card>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
