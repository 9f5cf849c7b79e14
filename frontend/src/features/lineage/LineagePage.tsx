import { Table2, Waypoints } from "lucide-react";
import { useMemo } from "react";
import { Link, useNavigate, useParams } from "react-router";

import type { Schemas } from "../../api/client";
import type { GraphActions } from "../../graph/canvas/context";
import { Toolbar } from "../../ui/Toolbar";
import { GraphView, Notice } from "../../graph/GraphView";
import { useStable } from "../../graph/useStable";
import { formatNumber, plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { useRecordVisit } from "../../lib/recent";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { ButtonLink, TextButton } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { SegmentedControl } from "../../ui/SegmentedControl";
import { ToolbarDivider } from "../../ui/Toolbar";
import type { Crumb } from "../../ui/Toolbar";
import { HiddenEdges } from "../hiding/HiddenEdges";
import { TracePage } from "./columns/TracePage";
import { useColumnCards } from "./columns/useColumnCards";
import { FocusInspector } from "./FocusInspector";
import { ImpactTable } from "./ImpactTable";
import { lineageFacts } from "./lineageFacts";
import { useLineage } from "./queries";
import { SCOPE, carriedOver, expansionsOf, filtersOf, scopeActions } from "./scope";
import { DepthStepper, HiddenAssumed, MAX_DEPTH, ScopeControls, Truncated } from "./ScopeControls";
import { SelectionInspector } from "./SelectionInspector";

import { Unknown, isUnknown } from "./Unknown";
import { useDrawing } from "./useDrawing";

const DEPTH = 2;
const PARAMS = {
  ...SCOPE,
  up: param.integer(DEPTH, 0, MAX_DEPTH),
  down: param.integer(DEPTH, 0, MAX_DEPTH),
  /** With a pipeline's id: the task or transform to put in focus. */
  node: param.optional(),
  direction: param.choice("downstream", "upstream"),
};
const SIDES = [
  { value: "upstream", label: "Upstream" },
  { value: "downstream", label: "Downstream" },
] as const;

/** More than is drawn, since a table's many consumers fold into one card. */
const FETCH_LIMITS = { usual: 1000, more: 3000 };

function focusQuery(kind: string, id: string, node: string | null) {
  if (kind === "dataset") return { id };
  if (kind === "job") return node ? { pipeline: id, node } : { job: id };
  return kind === "run" ? { run: id } : undefined;
}

function crumbsOf(focus: Schemas["Focus"] | undefined): Crumb[] {
  if (!focus) return [{ label: "Lineage" }];
  const { kind, id, name, pipeline } = focus;
  const above =
    kind === "node"
      ? [
          { label: pipeline!.name, to: routes.pipeline(pipeline!.id) },
          { label: name, to: routes.pipelineNode(pipeline!.id, name) },
        ]
      : [
          { label: { dataset: "Datasets", job: "Jobs", run: "Runs" }[kind], to: routes[`${kind}s`]() },
          { label: name, to: routes[kind](focus.run ?? id) },
        ];
  return [...above, { label: "Lineage" }];
}

const TRACE = { col: param.optional() };

export default function LineagePage() {
  const { kind = "", id = "" } = useParams();
  const [{ col }] = useUrlState(TRACE);
  return kind === "dataset" && col ? <TracePage id={id} column={col} /> : <NodeLineage kind={kind} id={id} />;
}

function NodeLineage({ kind, id }: { kind: string; id: string }) {
  const navigate = useNavigate();
  const [scope, setScope] = useUrlState(PARAMS);
  const { up, down, view, direction } = scope;
  const start = focusQuery(kind, id, scope.node);
  const filters = filtersOf(scope);
  const limit = scope.more ? FETCH_LIMITS.more : FETCH_LIMITS.usual;
  const query = useLineage(
    { ...start, ...filters, ...expansionsOf(scope), up, down, limit },
    start !== undefined,
  );
  const reply = query.data;
  const focus = reply?.focus;

  const expand = useStable(scope.expand);
  const facts = useMemo(() => reply && lineageFacts(reply, expand), [reply, expand]);
  const drawing = useDrawing(facts, scope);
  const columns = useColumnCards(drawing?.graph, scope, setScope);
  usePageTitle(focus ? `Lineage of ${focus.name}` : "Lineage");
  useRecordVisit(focus?.kind === "dataset" || focus?.kind === "job" ? { ...focus, kind: focus.kind } : null);
  if (!start || isUnknown(query.error)) return <Unknown what={start ? kind : "page"} />;

  const actions: GraphActions = {
    ...scopeActions(scope, setScope),
    ...columns.actions,
    recentre(node) {
      if (node.focus || (node.kind !== "dataset" && node.kind !== "job")) return;
      const depths = { up: up === DEPTH ? null : up, down: down === DEPTH ? null : down };
      void navigate(routes.lineage(node.kind, node.id, { ...carriedOver(scope), ...depths }));
    },
    drillDown: (node) => void navigate(routes.pipeline(node.id)),
  };

  function notices() {
    if (!reply || !drawing || view === "table") return null;
    const unseen = reply.hidden_assumed + reply.hidden_edges;
    const isAlone = reply.edges.length + reply.links.length + unseen === 0 && up + down > 0;
    const isPast = Boolean(filters.at ?? filters.since);
    return (
      <>
        {columns.notice}
        <HiddenAssumed count={reply.hidden_assumed} setScope={setScope} />
        {reply.focus.hidden && (
          <Notice>
            {`${reply.focus.name} is hidden`}
            <Link
              to={
                reply.focus.kind === "dataset"
                  ? routes.dataset(reply.focus.id)
                  : routes.job((reply.focus.job ?? reply.focus.pipeline)!.id)
              }
            >
              See why
            </Link>
          </Notice>
        )}
        <HiddenEdges count={reply.hidden_edges} />
        {drawing.graph.nodes.some((node) => node.output) && (
          <Notice>{`Datasets tagged Output are written by ${reply.focus.name}`}</Notice>
        )}
        {isAlone && (
          <Notice>
            {isPast ? "No lineage in this period" : "No lineage reported"}
            {isPast && (
              <TextButton onClick={() => setScope({ at: null, since: "1970-01-01" })}>Widen</TextButton>
            )}
          </Notice>
        )}
        {(reply.truncated || drawing.isCut) && (
          <Truncated scope={scope} setScope={setScope}>
            {`Showing the nearest ${formatNumber(drawing.isCut ? drawing.graph.nodes.length : reply.nodes.length)} nodes`}
          </Truncated>
        )}
      </>
    );
  }

  function inspector() {
    if (!reply || !facts || !drawing || view === "table") return null;
    if (reply.focus.kind !== "dataset" && scope.sel === reply.focus.id) {
      return (
        <FocusInspector
          lineage={reply}
          tab={scope.tab}
          onTab={(tab) => setScope({ tab })}
          onClose={actions.deselect}
        />
      );
    }
    return (
      <SelectionInspector
        {...{ facts, scope, setScope, actions }}
        drawn={drawing.graph}
        datasetButtons={(node) => (
          <ButtonLink
            size="small"
            icon={Table2}
            to={routes.lineage("dataset", node.id, { ...carriedOver(scope), view: "table" })}
          >
            Impact
          </ButtonLink>
        )}
      />
    );
  }

  const datasets = reply?.nodes.filter((node) => node.kind === "dataset").length ?? 0;
  return (
    <>
      <Toolbar crumbs={crumbsOf(focus)}>
        {view === "graph" ? (
          <>
            <DepthStepper label="Upstream" depth={up} onChange={(up) => setScope({ up }, "push")} />
            <DepthStepper label="Downstream" depth={down} onChange={(down) => setScope({ down }, "push")} />
          </>
        ) : (
          <SegmentedControl
            label="Direction"
            value={direction}
            options={SIDES}
            onChange={(direction) => setScope({ direction })}
          />
        )}
        <ToolbarDivider />
        <ScopeControls scope={scope} setScope={setScope} />
      </Toolbar>
      <GraphView
        name={focus?.name ?? "Lineage"}
        subject={JSON.stringify([start, up, down, scope.jobs])}
        graph={columns.graph}
        outline={facts?.graph.nodes ?? []}
        query={query}
        selection={{ node: scope.sel, edge: scope.edge }}
        actions={actions}
        counts={`${plural(datasets, "dataset")} · ${plural(reply?.edges.length ?? 0, "edge")}`}
        view={view}
        table={<ImpactTable query={{ ...start, ...filters, direction }} setScope={setScope} />}
        empty={
          <EmptyState icon={Waypoints} title="No lineage reported">
            Nothing says that it read or wrote a dataset.
          </EmptyState>
        }
        notices={notices()}
        inspector={inspector()}
      />
    </>
  );
}
