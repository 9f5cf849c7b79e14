import { Columns3, Download } from "lucide-react";
import { useState } from "react";

import type { QueryOf, Schemas } from "../../../api/client";
import { LongTable } from "../../../graph/LongTable";
import { RUNS_OUT } from "../../../graph/model/describe";
import { formatNumber, plural } from "../../../lib/format";
import { Button } from "../../../ui/Button";
import { EmptyState } from "../../../ui/EmptyState";
import { FilterInput } from "../../../ui/FilterInput";
import { Loaded } from "../../../ui/Loaded";
import { Card, Section, Stack } from "../../../ui/Page";
import type { Column } from "../../../ui/Table";
import lineage from "../lineage.module.css";
import { downloadUrl } from "../queries";
import type { SetScope } from "../scope";
import { HiddenAssumed } from "../ScopeControls";
import { HiddenEdges } from "../../hiding/HiddenEdges";
import { GAP_COLUMNS, JOB_COLUMNS, rowColumns } from "./impactColumns";
import type { Carried } from "./impactColumns";
import { useColumnImpact } from "./queries";

type Impact = Schemas["ColumnImpact"];

const WORDS = {
  upstream: {
    DIRECT: ["Supply its value", "A source is where the reported trace begins."],
    INDIRECT: ["Influence it", "Filters, joins and conditions on the way, and what feeds them."],
    jobs: ["Jobs on the way", undefined],
    gaps: "These tables are fed by others, but nothing says from which columns.",
  },
  downstream: {
    DIRECT: ["Lose their values", "Columns that are computed from it."],
    INDIRECT: ["Change indirectly", "It filters, joins or sorts these, or a table that they read."],
    jobs: ["Jobs", "Those at a distance of 1 use the column itself, and break first."],
    gaps: "These tables feed others, but nothing says which columns those use. They may break too.",
  },
} as const;

function summarise({ direction, results, datasets, jobs, owners, truncated }: Impact): string {
  const columns = results.filter((row) => row.column !== null).length;
  const first = jobs.filter((job) => job.distance === 1).length;
  return [
    `${truncated ? "The nearest " : ""}${plural(columns, "column")}`,
    plural(datasets.length, "dataset"),
    plural(jobs.length, "job") +
      (direction === "downstream" && first ? `, ${formatNumber(first)} using it by name` : ""),
    owners.length > 0 && plural(owners.length, "owner"),
  ]
    .filter(Boolean)
    .join(" · ");
}

interface PartProps<Row> {
  title: string;
  hint?: string;
  columns: Column<Row>[];
  rows: Row[];
}

function Part<Row>({ title, hint, columns, rows }: PartProps<Row>) {
  if (rows.length === 0) return null;
  return (
    <Section title={title} count={formatNumber(rows.length)} hint={hint}>
      <Stack gap={8}>
        <LongTable label={title} columns={columns} rows={rows} rowKey={(_, index) => String(index)} />
      </Stack>
    </Section>
  );
}

function Parts({ impact, filter, carried }: { impact: Impact; filter: string; carried: Carried }) {
  const { direction } = impact;
  const words = WORDS[direction];
  const wanted = filter.trim().toLowerCase();
  const has = (...names: (string | null)[]) => names.some((name) => name?.toLowerCase().includes(wanted));
  const namesOf = (things: { name: string }[]) => things.map(({ name }) => name);
  const rows = impact.results.filter((row) =>
    has(row.column, row.dataset.name, ...namesOf([...row.owners, ...row.jobs])),
  );
  const jobs = impact.jobs.filter(({ job, owners }) => has(job.name, ...namesOf(owners)));
  const gaps = impact.gaps.filter((gap) => has(gap.dataset.name, ...gap.columns, ...namesOf(gap.beyond)));

  if (rows.length + jobs.length + gaps.length === 0) {
    const isUpstream = direction === "upstream";
    const title = isUpstream ? "Nothing is reported to feed it" : "Nothing is reported to use it";
    return (
      <Card>
        <EmptyState icon={Columns3} title={wanted ? "Nothing matches this filter" : title}>
          {!impact.focus.known && "No schema or column lineage has named this column."}
        </EmptyState>
      </Card>
    );
  }
  return (
    <Stack gap={24}>
      {(["DIRECT", "INDIRECT"] as const).map((type) => (
        <Part
          key={type}
          title={words[type][0]}
          hint={words[type][1]}
          columns={rowColumns(direction, carried)}
          rows={rows.filter((row) => row.type === type)}
        />
      ))}
      <Part title={RUNS_OUT} hint={words.gaps} columns={GAP_COLUMNS} rows={gaps} />
      <Part title={words.jobs[0]} hint={words.jobs[1]} columns={JOB_COLUMNS} rows={jobs} />
    </Stack>
  );
}

interface Props {
  query: QueryOf<"/api/columns/impact">;
  /** What links to other columns keep of this view. */
  carried: Carried;
  setScope: SetScope;
}

/** Where a column's values come from, or what breaks if it is dropped. */
export function ColumnImpactTable({ query, carried, setScope }: Props) {
  const [filter, setFilter] = useState("");
  return (
    <Loaded query={useColumnImpact(query)} rows={6}>
      {(impact) => (
        <>
          <div className={lineage.tableHead}>
            <div>
              <h2>
                {impact.direction === "upstream"
                  ? `Where ${impact.focus.column} comes from`
                  : `What breaks if ${impact.focus.column} is dropped`}
              </h2>
              <p className="muted">{summarise(impact)}</p>
            </div>
            <FilterInput label="Filter by name or owner" value={filter} onChange={setFilter} />
            <Button
              icon={Download}
              onClick={() => location.assign(downloadUrl("/api/columns/impact.csv", query))}
            >
              Download CSV
            </Button>
          </div>
          <HiddenAssumed count={impact.hidden_assumed} setScope={setScope} />
          <HiddenEdges count={impact.hidden_edges} />
          <div className={lineage.parts}>
            <Parts impact={impact} filter={filter} carried={carried} />
          </div>
        </>
      )}
    </Loaded>
  );
}
