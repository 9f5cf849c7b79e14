import { Workflow } from "lucide-react";
import { usePageTitle } from "../../lib/pageTitle";
import { param, useUrlState } from "../../lib/urlState";
import { Page, PageHeader, Row } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { NameFilter, NamespaceFilter, NoMatches, NothingYet } from "../catalog/filters";
import { HiddenSwitch, NamespaceBanner } from "../hiding/lists";
import { useIsHiddenNamespace } from "../hiding/queries";
import { PipelineTable } from "./JobTable";
import { usePipelines } from "./queries";

const VIEW = { q: param.text(), ns: param.text(), hidden: param.flag() };

export function PipelinesPage() {
  const [{ q, ns, hidden }, setView] = useUrlState(VIEW);
  const isApart = useIsHiddenNamespace("job", ns);
  const filter = { q: q.trim() || undefined, namespace: ns || undefined, hidden: hidden || isApart };
  const pipelines = usePipelines(filter);
  usePageTitle("Pipelines");
  return (
    <Page>
      <PageHeader title="Pipelines" subtitle="Jobs with a graph of tasks or transforms inside." />
      <NamespaceBanner kind="job" namespace={ns} />
      <Row>
        <NameFilter label="Filter by name" value={q} onChange={(q) => setView({ q })} />
        <NamespaceFilter kind="job" hidden={hidden} value={ns} onChange={(ns) => setView({ ns })} />
        {!isApart && (
          <HiddenSwitch path="/api/pipelines" filter={filter} onChange={(hidden) => setView({ hidden })} />
        )}
      </Row>
      <PagedRows
        query={pipelines}
        empty={
          q || ns || hidden ? (
            <NoMatches noun="pipelines" onClear={() => setView({ q: "", ns: "", hidden: false })} />
          ) : (
            <NothingYet icon={Workflow} noun="pipelines">
              A pipeline appears when an Airflow DAG runs, or when a graph event describes one.
            </NothingYet>
          )
        }
      >
        {(rows) => <PipelineTable pipelines={rows} />}
      </PagedRows>
    </Page>
  );
}
