import { History } from "lucide-react";
import { usePageTitle } from "../../lib/pageTitle";
import { isUuid } from "../../lib/urls";
import { param, readUrlState, useUrlState } from "../../lib/urlState";
import { Page, PageHeader, Row } from "../../ui/Page";
import { Select } from "../../ui/Select";
import { statusLook } from "../../ui/Status";
import { Switch } from "../../ui/Switch";
import {
  DatasetScope,
  JobScope,
  NameFilter,
  NamespaceFilter,
  NoMatches,
  NothingYet,
  Scope,
} from "../catalog/filters";
import { MinorSwitch } from "../catalog/MinorSwitch";
import { HiddenSwitch } from "../hiding/lists";
import { runQuery, useRun } from "./queries";
import { RunList } from "./RunList";
import { STATES } from "./timing";

const PERIODS = [
  { value: "", label: "Any time", hours: undefined },
  { value: "1h", label: "Last hour", hours: 1 },
  { value: "24h", label: "Last 24 hours", hours: 24 },
  { value: "7d", label: "Last 7 days", hours: 7 * 24 },
  { value: "30d", label: "Last 30 days", hours: 30 * 24 },
] as const;
const STATE_OPTIONS = [
  { value: "" as const, label: "Any status" },
  ...STATES.map((value) => ({ value, label: statusLook(value).label })),
];

const VIEW = {
  q: param.text(),
  ns: param.text(),
  state: param.choice("", ...STATES),
  period: param.choice("", ...PERIODS.map((period) => period.value)),
  top: param.flag(),
  minor: param.flag(),
  hidden: param.flag(),
  job: param.optional(isUuid),
  dataset: param.optional(isUuid),
  parent: param.optional(isUuid),
};

export function RunsPage() {
  const [view, setView] = useUrlState(VIEW);
  const { q, ns, state, period, top, minor, hidden, job, dataset, parent } = view;
  const filter = {
    q: q.trim() || undefined,
    namespace: ns || undefined,
    state: state || undefined,
    hours: PERIODS.find(({ value }) => value === period)?.hours,
    top_level: top,
    minor,
    hidden,
    job: job ?? undefined,
    dataset: dataset ?? undefined,
    parent: parent ?? undefined,
  };
  usePageTitle("Runs");
  return (
    <Page>
      <PageHeader title="Runs" subtitle="Every execution of a job, latest first." />
      <Row>
        <NameFilter label="Filter by job name" value={q} onChange={(q) => setView({ q })} />
        <Select
          label="Status"
          value={state}
          onChange={(state) => setView({ state })}
          options={STATE_OPTIONS}
        />
        <Select label="Period" value={period} onChange={(period) => setView({ period })} options={PERIODS} />
        <NamespaceFilter kind="job" hidden={hidden} value={ns} onChange={(ns) => setView({ ns })} />
        <Switch label="Top level only" checked={top} onChange={(top) => setView({ top })} />
        <MinorSwitch noun="run" filter={filter} onChange={(minor) => setView({ minor })} />
        <HiddenSwitch
          path="/api/runs"
          filter={filter}
          query={() => runQuery(filter)}
          onChange={(hidden) => setView({ hidden })}
        />
        {job && <JobScope id={job} relation="Of" onClear={() => setView({ job: null })} />}
        {dataset && (
          <DatasetScope id={dataset} relation="Touching" onClear={() => setView({ dataset: null })} />
        )}
        {parent && <ParentScope id={parent} onClear={() => setView({ parent: null })} />}
      </Row>
      <RunList
        {...filter}
        empty={
          Object.values(view).some(Boolean) ? (
            <NoMatches noun="runs" onClear={() => setView(readUrlState(VIEW, ""))} />
          ) : (
            <NothingYet icon={History} noun="runs">
              A run appears with its first event, while it is still going.
            </NothingYet>
          )
        }
      />
    </Page>
  );
}

function ParentScope({ id, onClear }: { id: string; onClear: () => void }) {
  return <Scope relation="Under a run of" name={useRun(id).data?.job.name ?? id} onClear={onClear} />;
}
