import { Database, Network, Waypoints } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { isUuid } from "../../lib/urls";
import { param, readUrlState, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { ButtonLink } from "../../ui/Button";
import { Chip } from "../../ui/Chip";
import { Page, PageHeader, Row } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { Table, type Column } from "../../ui/Table";
import { JobScope, NameFilter, NamespaceFilter, NoMatches, NothingYet } from "../catalog/filters";
import { OwnerNames, Summary } from "../catalog/labels";
import { DatasetLink } from "../catalog/links";
import { HiddenSwitch, HideNamespace, NamespaceBanner } from "../hiding/lists";
import { useIsHiddenNamespace } from "../hiding/queries";
import { LastWrite } from "./DatasetOverview";
import { useDatasets } from "./queries";
import styles from "./datasets.module.css";

const VIEW = {
  q: param.text(),
  ns: param.text(),
  hidden: param.flag(),
  job: param.optional(isUuid),
  role: param.choice("", "read", "write"),
};
const RELATIONS = { "": "Named by", read: "Read by", write: "Written by" };

const COLUMNS: Column<Schemas["DatasetRow"]>[] = [
  { header: "Dataset", cell: (dataset) => <DatasetLink dataset={dataset} withNamespace /> },
  { header: "Description", width: "27%", hideBelow: 960, cell: (dataset) => <Summary {...dataset} /> },
  { header: "Owners", width: 150, hideBelow: 720, cell: (dataset) => <OwnerNames owners={dataset.owners} /> },
  {
    header: "Rows written",
    width: 112,
    align: "right",
    hideBelow: 960,
    cell: ({ last_write }) =>
      last_write?.rows == null ? <span className="muted">–</span> : formatNumber(last_write.rows),
  },
  {
    header: "Last write",
    width: 144,
    cell: (dataset) =>
      dataset.dropped_at ? (
        <Chip tone="warning">Dropped</Chip>
      ) : (
        <LastWrite write={dataset.last_write} absent="–" />
      ),
  },
  {
    header: "Lineage",
    width: 84,
    cell: (dataset) => (
      <Link
        to={routes.lineage("dataset", dataset.id)}
        className={styles.inline}
        aria-label={`View lineage of ${dataset.name}`}
      >
        <Waypoints size={14} aria-hidden /> View
      </Link>
    ),
  },
];

export function DatasetsPage() {
  const [{ q, ns, hidden, job, role }, setView] = useUrlState(VIEW);
  const isApart = useIsHiddenNamespace("dataset", ns);
  const filter = {
    q: q.trim() || undefined,
    namespace: ns || undefined,
    job: job ?? undefined,
    role: (job && role) || undefined,
    hidden: hidden || isApart,
  };
  const datasets = useDatasets(filter);
  usePageTitle("Datasets");
  return (
    <Page>
      <PageHeader
        title="Datasets"
        subtitle="The tables, files and topics that jobs read and write."
        actions={
          <>
            <HideNamespace kind="dataset" namespace={ns} />
            <ButtonLink to={routes.graph()} icon={Network}>
              View as graph
            </ButtonLink>
          </>
        }
      />
      <NamespaceBanner kind="dataset" namespace={ns} />
      <Row>
        <NameFilter label="Filter by name" value={q} onChange={(q) => setView({ q })} />
        <NamespaceFilter kind="dataset" hidden={hidden} value={ns} onChange={(ns) => setView({ ns })} />
        {!isApart && (
          <HiddenSwitch path="/api/datasets" filter={filter} onChange={(hidden) => setView({ hidden })} />
        )}
        {job && (
          <JobScope id={job} relation={RELATIONS[role]} onClear={() => setView({ job: null, role: "" })} />
        )}
      </Row>
      <PagedRows
        query={datasets}
        empty={
          q || ns || job || hidden ? (
            <NoMatches noun="datasets" onClear={() => setView(readUrlState(VIEW, ""))} />
          ) : (
            <NothingYet icon={Database} noun="datasets">
              A dataset appears once an event lists it as an input or an output.
            </NothingYet>
          )
        }
      >
        {(rows) => <Table label="Datasets" columns={COLUMNS} rows={rows} rowKey={(dataset) => dataset.id} />}
      </PagedRows>
    </Page>
  );
}
