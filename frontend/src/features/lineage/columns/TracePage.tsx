import { useMemo } from "react";
import { useNavigate } from "react-router";

import type { GraphActions } from "../../../graph/canvas/context";
import { GraphView, Notice } from "../../../graph/GraphView";
import { columnOf, datasetOf } from "../../../graph/model/columns";
import { useStable } from "../../../graph/useStable";
import { formatNumber, plural } from "../../../lib/format";
import { usePageTitle } from "../../../lib/pageTitle";
import { param, useUrlState } from "../../../lib/urlState";
import { routes } from "../../../routes";
import { TextButton } from "../../../ui/Button";
import { SegmentedControl } from "../../../ui/SegmentedControl";
import { Switch } from "../../../ui/Switch";
import { Toolbar, ToolbarDivider } from "../../../ui/Toolbar";
import { NODE_LIMITS, SCOPE, carriedOver, filtersOf, scopeActions } from "../scope";
import { HiddenAssumed, ScopeControls, Truncated } from "../ScopeControls";
import { Unknown, isUnknown } from "../Unknown";
import { HiddenEdges } from "../../hiding/HiddenEdges";
import { ColumnImpactTable } from "./ColumnImpactTable";
import { useColumnLineage } from "./queries";
import { drawTrace, focusOf, traceFacts } from "./traceGraph";
import type { Trace } from "./traceGraph";
import { TraceInspector } from "./TraceInspector";

const PARAMS = {
  ...SCOPE,
  direction: param.choice("both", "upstream", "downstream"),
  indirect: param.flag(),
};
const [SOURCES, BOTH, USES] = [
  { value: "upstream", label: "Sources" },
  { value: "both", label: "Both" },
  { value: "downstream", label: "Impact" },
] as const;
const EDGE_LIMITS = { usual: 2000, more: 10_000 };

function whyEmpty(trace: Trace, isPast: boolean): string | undefined {
  const { edges, row_edges, hidden_indirect, hidden_assumed, hidden_edges, focus } = trace;
  if (edges.length + row_edges.length + hidden_indirect + hidden_assumed + hidden_edges > 0) return undefined;
  if (!focus.known) return `No column named “${focus.column}” has been reported for this dataset`;
  return isPast ? "No column lineage in this period" : "No column lineage reported";
}

/** The lineage page with one column in focus. */
export function TracePage({ id, column }: { id: string; column: string }) {
  const navigate = useNavigate();
  const [scope, setScope] = useUrlState(PARAMS);
  const { view, indirect } = scope;
  const isTable = view === "table";
  const direction = isTable && scope.direction === "both" ? "downstream" : scope.direction;
  const filters = filtersOf(scope);
  const limit = scope.more ? EDGE_LIMITS.more : EDGE_LIMITS.usual;
  const query = useColumnLineage({ id, column, ...filters, direction: scope.direction, indirect, limit });
  const trace = query.data;
  const focus = trace?.focus;

  const facts = useMemo(() => trace && traceFacts(trace), [trace]);
  const chosen = facts?.graph.edges.find((edge) => edge.id === scope.edge)?.places;
  const keep = useStable(
    [...scope.pin, scope.sel, chosen?.source, chosen?.target].filter((each) => typeof each === "string"),
  );
  const most = scope.more ? NODE_LIMITS.more : NODE_LIMITS.usual;
  const drawing = useMemo(() => facts && drawTrace(facts, keep, most), [facts, keep, most]);
  const name = focus ? `${focus.dataset.name}.${focus.column}` : column;
  usePageTitle(`Lineage of ${name}`);
  if (isUnknown(query.error)) return <Unknown what="dataset" />;

  const carried = { ...carriedOver(scope), indirect: indirect ? 1 : null };
  const tables = (dataset: string) => routes.lineage("dataset", dataset, carriedOver(scope));
  const actions: GraphActions = {
    ...scopeActions(scope, setScope),
    expand: undefined,
    recentre: (node) => node.kind === "dataset" && void navigate(tables(node.id)),
    drillDown: () => undefined,
    pickRow: (sel) => setScope({ sel, edge: null }),
    traceRow(row) {
      const next = columnOf(row);
      if (next === null || (trace && row === focusOf(trace))) setScope({ sel: row, edge: null });
      else void navigate(routes.column(datasetOf(row), next, { ...carried, sel: row }));
    },
    toggleColumns: () => void navigate(routes.lineage("dataset", id, { ...carriedOver(scope), cols: null })),
    toggleIndirect: () => setScope({ indirect: !indirect }),
  };

  function notices() {
    if (!trace || !drawing || isTable) return null;
    const isPast = Boolean(filters.at ?? filters.since);
    const empty = whyEmpty(trace, isPast);
    return (
      <>
        {empty && (
          <Notice>
            {empty}
            {isPast && trace.focus.known && (
              <TextButton onClick={() => setScope({ at: null, since: "1970-01-01" })}>Widen</TextButton>
            )}
            <TextButton onClick={() => setScope({ sel: trace.focus.dataset.id, edge: null, tab: "columns" })}>
              Pick another column
            </TextButton>
          </Notice>
        )}
        {trace.hidden_indirect > 0 && (
          <Notice>
            {`${plural(trace.hidden_indirect, "filter or join edge")} hidden`}
            <TextButton onClick={actions.toggleIndirect}>Show</TextButton>
          </Notice>
        )}
        <HiddenAssumed count={trace.hidden_assumed} setScope={setScope} />
        <HiddenEdges count={trace.hidden_edges} />
        {(trace.truncated || drawing.isCut) && (
          <Truncated scope={scope} setScope={setScope}>
            {drawing.isCut
              ? `Showing the nearest ${formatNumber(drawing.graph.nodes.length)} datasets`
              : `Showing the nearest ${formatNumber(limit)} edges`}
          </Truncated>
        )}
      </>
    );
  }

  const crumbs = [
    { label: focus?.dataset.name ?? "Dataset", to: routes.dataset(id) },
    { label: "Lineage", to: tables(id) },
    { label: focus?.column ?? column },
  ];
  return (
    <>
      <Toolbar crumbs={crumbs}>
        <SegmentedControl
          label="Direction"
          value={direction}
          options={isTable ? [SOURCES, USES] : [SOURCES, BOTH, USES]}
          onChange={(direction) => setScope({ direction }, "push")}
        />
        <ToolbarDivider />
        {!isTable && (
          <>
            <Switch label="Columns" checked onChange={() => actions.toggleColumns?.()} />
            <Switch
              label="Filters and joins"
              checked={indirect}
              onChange={() => actions.toggleIndirect?.()}
            />
          </>
        )}
        <ScopeControls scope={scope} setScope={setScope} isTrace />
      </Toolbar>
      <GraphView
        name={name}
        subject={JSON.stringify([id, column, scope.direction, indirect])}
        graph={drawing?.graph}
        outline={facts?.graph.nodes ?? []}
        query={query}
        selection={{ node: scope.sel, edge: scope.edge, column: trace && focusOf(trace) }}
        actions={actions}
        counts={`${plural(trace?.columns.length ?? 0, "column")} in ${plural(trace?.nodes.length ?? 0, "dataset")}`}
        view={view}
        table={
          <ColumnImpactTable
            query={{ id, column, ...filters, direction: direction === "upstream" ? direction : "downstream" }}
            carried={carried}
            setScope={setScope}
          />
        }
        empty={null}
        notices={notices()}
        inspector={
          !isTable &&
          trace &&
          facts &&
          drawing && <TraceInspector {...{ trace, facts, scope, setScope, actions }} drawn={drawing.graph} />
        }
      />
    </>
  );
}
