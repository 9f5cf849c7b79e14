import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, Diff as DiffIcon } from "lucide-react";
import { useMemo } from "react";
import { useNavigate } from "react-router";

import { api, unwrap, type Schemas } from "../../api/client";
import type { GraphActions } from "../../graph/canvas/context";
import { GraphView, Notice } from "../../graph/GraphView";
import { Inspector } from "../../graph/inspector/Inspector";
import { ViewSwitch } from "../../graph/ViewSwitch";
import { formatNumber, plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { Button, TextButton } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { List } from "../../ui/List";
import { Section, Stack } from "../../ui/Page";
import { Select } from "../../ui/Select";
import { Toolbar, ToolbarDivider } from "../../ui/Toolbar";
import { DatasetLink } from "../catalog/links";
import { isId, isTime } from "../lineage/scope";
import { MOST_DRAWN, estateGraph } from "./changeGraphs";
import styles from "./changes.module.css";
import { ChangedPipelines, EdgeSummary, EdgeTable, SchemaColumns, describeCounts } from "./parts";
import { PeriodControls, startOf } from "./PeriodControls";

type Diff = Schemas["Diff"];

const SPEC = {
  last: param.choice("7d", "1h", "1d", "30d"),
  from: param.optional(isTime),
  to: param.optional(isTime),
  namespace: param.text(),
  pipeline: param.optional(isId),
  upstream_of: param.optional(isId),
  view: param.choice("graph", "table"),
  sel: param.optional(),
  edge: param.optional(),
  panel: param.flag(true),
};

function Pipelines({ diff: { pipelines, counts, from, to } }: { diff: Diff }) {
  return (
    <Section title="Pipelines" count={counts.pipelines}>
      <ChangedPipelines
        pipelines={pipelines}
        total={counts.pipelines}
        period={{ from, to }}
        empty="None got a new version."
      />
    </Section>
  );
}

function SchemaList({ schemas, total }: { schemas: Diff["schemas"]; total: number }) {
  return (
    <Section title="Schemas" count={total}>
      <List items={schemas} total={total} empty="No column was added, removed or retyped.">
        {({ dataset, columns }) => (
          <div className={styles.why}>
            <DatasetLink dataset={dataset} />
            <SchemaColumns columns={columns} />
          </div>
        )}
      </List>
    </Section>
  );
}

export default function ChangesPage() {
  const navigate = useNavigate();
  const [state, setState] = useUrlState(SPEC);
  const { last, from, to, namespace, pipeline, upstream_of } = state;
  const asked = [last, from, to, namespace, pipeline, upstream_of];
  const query = useQuery({
    queryKey: ["diff", ...asked],
    queryFn: ({ signal }) => {
      const narrowing = { namespace, pipeline: pipeline ?? undefined, upstream_of: upstream_of ?? undefined };
      const period = { from: startOf(state), to: to ?? undefined };
      return unwrap(api.GET("/api/diff", { params: { query: { ...period, ...narrowing } }, signal }));
    },
    placeholderData: keepPreviousData,
  });
  const diff = query.data;
  const graph = useMemo(() => diff && estateGraph(diff), [diff]);
  usePageTitle("Changes");

  const actions: GraphActions = {
    select: ({ id }) => setState({ sel: id, edge: null }),
    selectEdge: (edge) => setState({ sel: null, edge }),
    deselect: () => setState({ sel: null, edge: null }),
    recentre: ({ id }) => setState({ upstream_of: id }, "push"),
    drillDown: ({ id }) => void navigate(routes.lineage("dataset", id)),
    toggleTable: () => setState({ view: "table" }, "push"),
  };
  const total = diff ? diff.counts.added + diff.counts.removed + diff.counts.changed : 0;
  const shown = Math.min(diff?.edges.length ?? 0, state.view === "graph" ? MOST_DRAWN : Infinity);
  const named =
    diff?.edges.flatMap(({ source, target, job }) => [source, target, ...(job ? [job] : [])]) ?? [];
  const namespaces = [...new Set(["", namespace, ...named.map((each) => each.namespace)])].sort();
  const apart = diff?.counts.hidden
    ? `${plural(diff.counts.hidden, "change")} of hidden things left out`
    : "";
  const narrowed = (pipeline ?? upstream_of) && (
    <Notice>
      {pipeline ? "Only one pipeline’s changes" : "Only what is upstream of one dataset"}
      <TextButton onClick={() => setState({ pipeline: null, upstream_of: null }, "push")}>
        Show all
      </TextButton>
    </Notice>
  );

  function inspector(diff: Diff) {
    const { sel, edge } = state;
    const node = graph?.nodes.find(({ id }) => id === sel);
    const edges = diff.edges.filter((it) => it.id === edge || it.source.id === sel || it.target.id === sel);
    const schemas = diff.schemas.filter(({ dataset }) => dataset.id === sel);
    const icon = <DiffIcon size={20} aria-hidden />;
    if (node ?? edges.length) {
      return (
        <Inspector icon={icon} title={node?.title ?? "What changed on this edge?"} onClose={actions.deselect}>
          {node && (
            <div>
              <Button size="small" onClick={() => actions.recentre(node)}>
                Only its upstream
              </Button>
            </div>
          )}
          {schemas.length > 0 && <SchemaList schemas={schemas} total={1} />}
          {edges.length > 0 && <List items={edges}>{(each) => <EdgeSummary edge={each} />}</List>}
        </Inspector>
      );
    }
    if (!state.panel || !(diff.counts.pipelines || diff.counts.schemas)) return null;
    return (
      <Inspector
        icon={icon}
        title="What changed"
        subtitle={describeCounts(diff.counts)}
        onClose={() => setState({ panel: false })}
      >
        <Pipelines diff={diff} />
        <SchemaList schemas={diff.schemas} total={diff.counts.schemas} />
      </Inspector>
    );
  }

  return (
    <>
      <Toolbar crumbs={[{ label: "Dataset graph", to: routes.graph() }, { label: "Changes" }]}>
        <PeriodControls period={state} onChange={(period) => setState(period)} />
        <Select
          label="Namespace"
          value={namespace}
          options={namespaces.map((value) => ({ value, label: value || "All namespaces" }))}
          onChange={(value) => setState({ namespace: value }, "push")}
        />
        {!state.panel && state.view === "graph" && (
          <Button size="small" onClick={() => setState({ panel: true, sel: null, edge: null })}>
            Summary
          </Button>
        )}
        <ToolbarDivider />
        <ViewSwitch view={state.view} onChange={(view) => setState({ view }, "push")} />
      </Toolbar>
      <GraphView
        name="Changes"
        subject={JSON.stringify(asked)}
        graph={graph}
        outline={graph?.nodes ?? []}
        query={query}
        selection={{ node: state.sel, edge: state.edge }}
        actions={actions}
        counts={diff ? describeCounts(diff.counts) : ""}
        view={state.view}
        table={
          diff && (
            <Stack>
              {total > 0 && (
                <Section title="Edges" count={total}>
                  <EdgeTable edges={diff.edges} />
                </Section>
              )}
              <Pipelines diff={diff} />
              <SchemaList schemas={diff.schemas} total={diff.counts.schemas} />
            </Stack>
          )
        }
        empty={
          <EmptyState icon={CircleCheck} title="No edge or schema changed" action={narrowed}>
            {apart ? `${apart}.` : "The graph is the same at both times. Try a longer period."}
          </EmptyState>
        }
        notices={
          <>
            {narrowed}
            {apart && <Notice>{apart}</Notice>}
            {shown < total && (
              <Notice>{`Showing ${formatNumber(shown)} of ${plural(total, "edge")}. Narrow the period or the namespace for the rest`}</Notice>
            )}
          </>
        }
        inspector={diff && (state.view === "graph" || !graph?.nodes.length) && inspector(diff)}
      />
    </>
  );
}
