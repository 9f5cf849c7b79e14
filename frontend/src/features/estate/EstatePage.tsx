import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronsDownUp, ChevronsUpDown, Diff, Network, SearchX } from "lucide-react";
import { useMemo, useState } from "react";
import { useNavigate } from "react-router";

import { activityQuery } from "../../api/activity";
import { ApiError, api, unwrap } from "../../api/client";
import type { QueryOf, Schemas } from "../../api/client";
import type { GraphActions } from "../../graph/canvas/context";
import { Toolbar } from "../../ui/Toolbar";
import { GraphView, Notice } from "../../graph/GraphView";
import { useStable } from "../../graph/useStable";
import { formatNumber, plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { Button, ButtonLink } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Page } from "../../ui/Page";
import { NoEvents } from "../events/NoEvents";
import { useColumnCards } from "../lineage/columns/useColumnCards";
import {
  NODE_LIMITS,
  SCOPE,
  carriedOver,
  expansionsOf,
  filtersOf,
  isId,
  scopeActions,
} from "../lineage/scope";
import { HiddenAssumed, ScopeControls, Truncated } from "../lineage/ScopeControls";
import { useDrawing } from "../lineage/useDrawing";
import { HiddenEdges } from "../hiding/HiddenEdges";
import { EdgeTable } from "./EdgeTable";
import { estateFacts, namespaceIdOf } from "./estateFacts";
import { EstateInspector } from "./EstateInspector";
import { SelectionInput } from "./SelectionInput";

const PARAMS = { ...SCOPE, q: param.text(), open: param.list(), collapse: param.flag() };

/** Beyond this many, the ids of all namespaces would make too long a link. */
const OPEN_ALL_UP_TO = 60;

/** While a half-typed selection does not parse, the last graph stays, with the parser's message above it. */
function useEstate(asked: QueryOf<"/api/graph">) {
  const query = useQuery({
    queryKey: ["estate", asked],
    queryFn: ({ signal }) => unwrap(api.GET("/api/graph", { params: { query: asked }, signal })),
    placeholderData: keepPreviousData,
  });
  const [last, setLast] = useState<{ reply: Schemas["Estate"]; q?: string }>();
  if (query.data && !query.isPlaceholderData && query.data !== last?.reply)
    setLast({ reply: query.data, q: asked.q });
  const mistake =
    query.error instanceof ApiError && query.error.field === "q" ? query.error.message : undefined;
  return { query, mistake, reply: mistake ? last?.reply : query.data, answered: mistake ? last?.q : asked.q };
}

function countsOf({ groups, nodes, edges }: Schemas["Estate"]): string {
  if (groups.length === 0) return `${plural(nodes.length, "dataset")} · ${plural(edges.length, "edge")}`;
  const datasets = groups.reduce((sum, group) => sum + group.datasets, 0);
  return `${plural(datasets, "dataset")} in ${plural(groups.length, "namespace")}`;
}

export default function EstatePage() {
  const navigate = useNavigate();
  const [scope, setScope] = useUrlState(PARAMS);
  const filters = filtersOf(scope);
  const { query, mistake, reply, answered } = useEstate({
    ...filters,
    ...expansionsOf(scope),
    q: scope.q.trim(),
    open: scope.open.filter(isId),
    collapse: scope.collapse,
    limit: scope.more ? NODE_LIMITS.more : NODE_LIMITS.usual,
  });
  const expand = useStable(scope.expand);
  const facts = useMemo(() => reply && estateFacts(reply, expand), [reply, expand]);
  const { graph, ...columns } = useColumnCards(useDrawing(facts, scope)?.graph, scope, setScope);
  usePageTitle("Dataset graph");
  const isNew = useQuery({ ...activityQuery, select: (activity) => activity.last_event_at === null }).data;
  if (isNew && reply?.groups.length === 0 && reply.nodes.length === 0)
    return (
      <Page>
        <NoEvents />
      </Page>
    );

  const groups = reply?.groups ?? [];
  const opened = groups.filter((group) => group.open).map((group) => group.id);
  const setOpen = (open: string[], rest: Partial<typeof scope> = {}) =>
    setScope({ open, collapse: open.length === 0, ...rest }, "push");
  const actions: GraphActions = {
    ...scopeActions(scope, setScope),
    ...columns.actions,
    drillDown: (node) => void navigate(routes.pipeline(node.id)),
    toggleGroup(group) {
      const id = namespaceIdOf(group.id);
      if (!group.open) {
        if (!opened.includes(id)) setOpen([...opened, id]);
        else if (!scope.more) setScope({ more: true }, "push");
        else void navigate(routes.datasets({ ns: group.namespace }));
        return;
      }
      // Datasets that an expander drew out of the group go back in too.
      const ties = facts!.graph.edges.filter(
        (edge) => group.members.includes(edge.source) || group.members.includes(edge.target),
      );
      const tied = ties.flatMap((edge) => [`upstream:${edge.target}`, `downstream:${edge.source}`]);
      setOpen(
        opened.filter((other) => other !== id),
        { expand: scope.expand.filter((each) => !tied.includes(each)) },
      );
    },
    recentre(node) {
      if (node.kind === "group") actions.toggleGroup?.(node);
      if (node.kind === "dataset" || node.kind === "job")
        void navigate(routes.lineage(node.kind, node.id, carriedOver(scope)));
    },
  };

  function empty() {
    if (scope.q) {
      return (
        <EmptyState
          icon={SearchX}
          title="Nothing matches this selection"
          action={<Button onClick={() => setScope({ q: "" })}>Clear the selection</Button>}
        >
          {mistake ?? "A name matches whole, or from just after a dot or slash. Use * for any part of one."}
        </EmptyState>
      );
    }
    if (filters.at) {
      return (
        <EmptyState
          icon={Network}
          title="No datasets in this period"
          action={<Button onClick={() => setScope({ at: null })}>Widen to now</Button>}
        />
      );
    }
    return (
      <EmptyState
        icon={Network}
        title="No datasets reported yet"
        action={
          <>
            <ButtonLink to={routes.events()}>See the events</ButtonLink>
            <ButtonLink to={routes.import()}>Import files</ButtonLink>
          </>
        }
      >
        Datasets appear here as soon as an event names them.
      </EmptyState>
    );
  }

  const unlisted =
    reply &&
    [
      reply.omitted_groups > 0 && plural(reply.omitted_groups, "small namespace"),
      reply.omitted_bundles > 0 && plural(reply.omitted_bundles, "thin line"),
    ].filter(Boolean);
  const notices = reply && (
    <>
      {mistake && <Notice>{mistake}</Notice>}
      {columns.notice}
      <HiddenAssumed count={reply.hidden_assumed} setScope={setScope} />
      {reply.hidden_datasets > 0 && (
        <Notice>{`${plural(reply.hidden_datasets, "hidden dataset")} not drawn`}</Notice>
      )}
      <HiddenEdges count={reply.hidden_edges} />
      {reply.truncated && (
        <Truncated scope={scope} setScope={setScope}>
          {`Showing ${formatNumber(reply.nodes.length)} of ${plural(reply.nodes.length + reply.omitted, "dataset")}`}
        </Truncated>
      )}
      {Boolean(unlisted?.length) && <Notice>{`Not drawn: ${unlisted?.join(" and ")}`}</Notice>}
    </>
  );

  const isAnyOpen = Boolean(reply?.nodes.length);
  return (
    <>
      <Toolbar crumbs={[{ label: "Dataset graph" }]}>
        <SelectionInput value={scope.q} onChange={(q) => setScope({ q, expand: [] })} />
        {groups.length > 0 && (isAnyOpen || groups.length <= OPEN_ALL_UP_TO) && (
          <Button
            size="small"
            icon={isAnyOpen ? ChevronsDownUp : ChevronsUpDown}
            onClick={() =>
              setOpen(isAnyOpen ? [] : groups.map((group) => group.id), { expand: [], sel: null, edge: null })
            }
          >
            {isAnyOpen ? "Close all" : "Open all"}
          </Button>
        )}
        <ButtonLink size="small" variant="ghost" icon={Diff} to={routes.changes()}>
          Changes
        </ButtonLink>
        <ScopeControls scope={scope} setScope={setScope} />
      </Toolbar>
      <GraphView
        name="Dataset graph"
        subject={JSON.stringify([answered, scope.jobs])}
        graph={graph}
        outline={facts?.tree ?? []}
        query={query}
        selection={{ node: scope.sel, edge: scope.edge }}
        actions={actions}
        counts={reply ? countsOf(reply) : ""}
        view={scope.view}
        table={facts && <EdgeTable facts={facts} actions={actions} />}
        empty={empty()}
        notices={notices}
        inspector={
          facts &&
          graph && (
            <EstateInspector
              {...{ facts, scope, setScope, actions }}
              drawn={graph}
              onSelect={(q) => setScope({ q, expand: [], edge: null }, "push")}
            />
          )
        }
      />
    </>
  );
}
