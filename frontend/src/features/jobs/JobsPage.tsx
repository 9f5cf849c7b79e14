import { SquareTerminal } from "lucide-react";
import { usePageTitle } from "../../lib/pageTitle";
import { isUuid } from "../../lib/urls";
import { param, readUrlState, useUrlState } from "../../lib/urlState";
import { Page, PageHeader, Row } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { Switch } from "../../ui/Switch";
import {
  DatasetScope,
  JobScope,
  NameFilter,
  NamespaceFilter,
  NoMatches,
  NothingYet,
} from "../catalog/filters";
import { MinorSwitch } from "../catalog/MinorSwitch";
import { HiddenSwitch, HideNamespace, NamespaceBanner } from "../hiding/lists";
import { useIsHiddenNamespace } from "../hiding/queries";
import { JobTable } from "./JobTable";
import { useJobs } from "./queries";

const VIEW = {
  q: param.text(),
  ns: param.text(),
  top: param.flag(),
  minor: param.flag(),
  hidden: param.flag(),
  parent: param.optional(isUuid),
  dataset: param.optional(isUuid),
  role: param.choice("", "read", "write"),
};
const RELATIONS = { "": "Names", read: "Reads", write: "Writes" };

export function JobsPage() {
  const [{ q, ns, top, minor, hidden, parent, dataset, role }, setView] = useUrlState(VIEW);
  const isApart = useIsHiddenNamespace("job", ns);
  const filter = {
    q: q.trim() || undefined,
    namespace: ns || undefined,
    top_level: top,
    parent: parent ?? undefined,
    dataset: dataset ?? undefined,
    role: (dataset && role) || undefined,
    minor,
    hidden: hidden || isApart,
  };
  const jobs = useJobs(filter);
  usePageTitle("Jobs");
  return (
    <Page>
      <PageHeader
        title="Jobs"
        subtitle="Everything that does work: pipelines, tasks, models and applications."
        actions={<HideNamespace kind="job" namespace={ns} />}
      />
      <NamespaceBanner kind="job" namespace={ns} />
      <Row>
        <NameFilter label="Filter by name" value={q} onChange={(q) => setView({ q })} />
        <NamespaceFilter kind="job" hidden={hidden} value={ns} onChange={(ns) => setView({ ns })} />
        <Switch label="Top level only" checked={top} onChange={(top) => setView({ top })} />
        <MinorSwitch noun="job" filter={filter} onChange={(minor) => setView({ minor })} />
        {!isApart && (
          <HiddenSwitch path="/api/jobs" filter={filter} onChange={(hidden) => setView({ hidden })} />
        )}
        {parent && <JobScope id={parent} relation="Inside" onClear={() => setView({ parent: null })} />}
        {dataset && (
          <DatasetScope
            id={dataset}
            relation={RELATIONS[role]}
            onClear={() => setView({ dataset: null, role: "" })}
          />
        )}
      </Row>
      <PagedRows
        query={jobs}
        empty={
          q || ns || top || hidden || parent || dataset ? (
            <NoMatches noun="jobs" onClear={() => setView(readUrlState(VIEW, ""))} />
          ) : (
            <NothingYet icon={SquareTerminal} noun="jobs">
              A job appears with the first event that names it.
            </NothingYet>
          )
        }
      >
        {(rows) => <JobTable jobs={rows} />}
      </PagedRows>
    </Page>
  );
}
