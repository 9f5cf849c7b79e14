import { Link } from "react-router";

import type { Schemas } from "../../api/client";
import { routes } from "../../routes";
import { Callout } from "../../ui/Callout";
import { EmptyState } from "../../ui/EmptyState";
import { Loaded } from "../../ui/Loaded";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { Card, Section, Split, Stack } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { RelativeTime } from "../../ui/RelativeTime";
import { Table, type Column } from "../../ui/Table";
import { DatasetLink } from "../catalog/links";
import { ReadinessPanel } from "../readiness/ReadinessPanel";
import { leftOut } from "../hiding/words";
import { Neighbours } from "./parts";
import { useDependenciesOf, useNodeLineage } from "./queries";
import { Switches } from "./Switches";
import { summarise } from "./words";

type Row = Schemas["NodeLineageRow"];

const NODE: Column<Row> = { header: "Node", cell: ({ node }) => <MiddleTruncate text={node} /> };
const COLUMNS: Column<Row>[] = [
  { header: "Direction", width: 96, cell: ({ direction }) => (direction === "input" ? "Input" : "Output") },
  { header: "Dataset", cell: ({ dataset }) => <DatasetLink dataset={dataset} withNamespace /> },
  { header: "Since", width: 128, cell: ({ since }) => <RelativeTime time={since} /> },
];

function NodeLineage({ id }: { id: string }) {
  return (
    <Section
      title="Node lineage"
      hint="What it reads and writes at present. Its dependencies follow from this."
    >
      <PagedRows query={useNodeLineage(id)} empty={<EmptyState title="No inputs or outputs reported" />}>
        {(rows) => (
          <Table
            label="Node lineage"
            columns={rows.every(({ job_id }) => job_id === id) ? COLUMNS : [NODE, ...COLUMNS]}
            rows={rows}
            rowKey={({ job_id, direction, dataset }) => `${job_id} ${direction} ${dataset.id}`}
          />
        )}
      </PagedRows>
    </Section>
  );
}

/** The Dependencies tab of a job's page. */
export function JobDependencies({ job }: { job: Schemas["JobDetail"] }) {
  return (
    <Loaded query={useDependenciesOf(job.id)} rows={6}>
      {(facts) => {
        const side = (
          <Section title="Summary" aside={<Link to={routes.dependencies({ job: job.id })}>Open graph</Link>}>
            <Card padded>
              <Stack gap={8}>
                <p>{summarise(facts)}</p>
                <Switches facts={facts} />
              </Stack>
            </Card>
          </Section>
        );
        return (
          <Split side={side}>
            {facts.subject && facts.subject.id !== job.id && (
              <Callout>{`This job is part of the work of ${facts.subject.name}, whose dependencies these are.`}</Callout>
            )}
            {Boolean(facts.reply.hidden) && <Callout>{leftOut(facts.reply.hidden!)}.</Callout>}
            <Neighbours facts={facts} />
            {facts.subject && (
              <ReadinessPanel namespace={facts.subject.namespace} name={facts.subject.name} />
            )}
            <NodeLineage id={facts.subject?.id ?? job.id} />
          </Split>
        );
      }}
    </Loaded>
  );
}
