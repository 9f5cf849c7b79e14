import { ChevronsDownUp, ChevronsUpDown, CircleCheck, GitCompareArrows } from "lucide-react";
import { useNavigate } from "react-router";

import type { Schemas } from "../../api/client";
import type { GraphActions } from "../../graph/canvas/context";
import { GraphView, Notice } from "../../graph/GraphView";
import { ViewSwitch } from "../../graph/ViewSwitch";
import { formatNumber, plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { routes } from "../../routes";
import { Button, ButtonLink, TextButton } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Select } from "../../ui/Select";
import { Switch } from "../../ui/Switch";
import { Toolbar, ToolbarDivider } from "../../ui/Toolbar";
import { Unknown, isUnknown } from "../lineage/Unknown";
import { leftOut } from "../hiding/words";
import { pipelineOf } from "./dependencyGraph";
import { DependencyTable } from "./DependencyTable";
import { SidePanel } from "./SidePanel";
import { useDependencyView, type DependencyView } from "./useDependencyView";

const DIRECTIONS = [
  { value: "both", label: "Both ways" },
  { value: "upstream", label: "What it depends on" },
  { value: "downstream", label: "What depends on it" },
] as const;

const count = (number: number) => plural(number, "dependency", "dependencies");

function Controls({ view }: { view: DependencyView }) {
  const { state, setState, isAllOpen } = view;
  const groups = isAllOpen ? "closed" : "open";
  return (
    <>
      {state.job && (
        <Select
          label="Direction"
          value={state.direction}
          options={DIRECTIONS}
          onChange={(direction) => setState({ direction }, "push")}
        />
      )}
      <Switch
        label="Problems only"
        checked={view.problemsOnly}
        onChange={(only) => setState({ show: only ? "problems" : "all" })}
      />
      {state.view === "graph" && view.hasGroups && (
        <Button
          size="small"
          icon={isAllOpen ? ChevronsDownUp : ChevronsUpDown}
          onClick={() =>
            setState({ groups, open: [], closed: [], sel: null, edge: null, cycle: null }, "push")
          }
        >
          {isAllOpen ? "Close groups" : "Open groups"}
        </Button>
      )}
      <ToolbarDivider />
      <ViewSwitch view={state.view} onChange={(chosen) => setState({ view: chosen }, "push")} />
    </>
  );
}

interface Props {
  view: DependencyView;
  reply: Schemas["Dependencies"];
}

function Empty({ view: { state, setState }, reply: { counts } }: Props) {
  if (counts.dependencies > 0) {
    return (
      <EmptyState
        icon={CircleCheck}
        title="No problems"
        action={
          <Button onClick={() => setState({ show: "all" })}>{`Show ${count(counts.dependencies)}`}</Button>
        }
      >
        Every reader runs after the nodes that write what it reads.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={GitCompareArrows}
      title="No dependencies"
      action={
        state.job ? (
          <ButtonLink to={routes.dependencies()}>See the whole estate</ButtonLink>
        ) : (
          <ButtonLink to={routes.import()}>Import files</ButtonLink>
        )
      }
    >
      One appears when a task or job reads a dataset that another writes.
    </EmptyState>
  );
}

function Notices({ view, reply: { counts, results } }: Props) {
  const { state, setState, listed, problemsOnly } = view;
  const shown = state.view === "graph" ? view.drawn : listed.length;
  const problems = Math.max(counts.missing, listed.length);
  const wanted = problemsOnly ? problems : counts.dependencies;
  const hidden = counts.dependencies - wanted;
  return (
    <>
      {hidden > 0 && (
        <Notice>
          {`${plural(hidden, "ordered dependency", "ordered dependencies")} hidden`}
          <TextButton onClick={() => setState({ show: "all" })}>Show all</TextButton>
        </Notice>
      )}
      {shown < wanted && (
        <Notice>
          {`Showing ${formatNumber(shown)} of ${count(wanted)}, races first`}
          {!state.more && results.length < wanted ? (
            <TextButton onClick={() => setState({ more: true }, "push")}>Show more</TextButton>
          ) : (
            <span className="muted">Focus on a pipeline for the rest</span>
          )}
        </Notice>
      )}
      {view.path.length > 0 && (
        <Notice>
          {`A cycle of ${plural(view.path.length - 1, "node")}`}
          <TextButton onClick={view.deselect}>Clear</TextButton>
        </Notice>
      )}
    </>
  );
}

export default function DependenciesPage() {
  const navigate = useNavigate();
  const view = useDependencyView();
  const { state, setState, query, facts } = view;
  const reply = facts?.reply;
  const subject = query.isPlaceholderData ? undefined : facts?.subject;
  const name = subject ? `Dependencies of ${subject.name}` : "Dependencies";
  usePageTitle(name);
  if (isUnknown(query.error)) return <Unknown what="pipeline, task or job" />;

  const actions: GraphActions = {
    select: ({ id }) => view.select(id),
    selectEdge: view.selectEdge,
    deselect: view.deselect,
    toggleGroup: ({ id }) => view.togglePipeline(pipelineOf(id)),
    toggleTable: () => setState({ view: "table" }, "push"),
    recentre: ({ id, kind }) => view.narrowTo(kind === "group" ? pipelineOf(id) : id),
    drillDown: ({ id, kind }) => void (kind === "group" && navigate(routes.pipeline(pipelineOf(id)))),
  };
  const crumbs = subject
    ? [
        { label: "Dependencies", to: routes.dependencies() },
        { label: subject.name, to: subject.job?.is_pipeline ? routes.pipeline(subject.id) : undefined },
      ]
    : [{ label: "Dependencies" }];
  return (
    <>
      <Toolbar crumbs={crumbs}>{reply && <Controls view={view} />}</Toolbar>
      <GraphView
        name={name}
        subject={JSON.stringify([state.job, state.direction, state.groups, view.problemsOnly])}
        graph={view.graph}
        outline={view.nodes}
        query={query}
        selection={{ node: state.sel, edge: state.edge, path: view.path }}
        actions={actions}
        counts={count(view.graph?.edges.length ?? 0)}
        view={state.view}
        table={<DependencyTable view={view} />}
        empty={reply && <Empty view={view} reply={reply} />}
        notices={
          reply && (
            <>
              <Notices view={view} reply={reply} />
              {Boolean(reply.hidden) && <Notice>{leftOut(reply.hidden!)}</Notice>}
            </>
          )
        }
        inspector={facts && <SidePanel facts={facts} view={view} />}
      />
    </>
  );
}
