import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { plural } from "../../lib/format";
import { routes } from "../../routes";
import { Callout } from "../../ui/Callout";
import { List } from "../../ui/List";
import { Card, Pair, Section, Split, Stack } from "../../ui/Page";
import { Properties } from "../../ui/Properties";
import { Prose } from "../../ui/Prose";
import { RelativeTime } from "../../ui/RelativeTime";
import { Owners, Tags, volumeText } from "../catalog/labels";
import { JobLink } from "../catalog/links";
import { Assertions, assertionSummary, failedChecks } from "../runs/Assertions";
import { RunLink } from "../runs/RunStatus";
import { Duplicates } from "./Duplicates";
import { OtherNames } from "./OtherNames";

type Dataset = Schemas["DatasetDetail"];

interface Props {
  /** From `useDataset`. */
  dataset: Dataset;
  /** Sections to put first in the main column. */
  children?: ReactNode;
}

export function DatasetOverview({ dataset, children }: Props) {
  const results = dataset.quality.flatMap(({ run, at, assertions }) =>
    assertions.map((each) => ({ ...each, run, at })),
  );
  const failed = failedChecks(results);
  return (
    <Stack gap={16}>
      {dataset.dropped_at && (
        <Callout tone="warning">
          This dataset was dropped <RelativeTime time={dataset.dropped_at} focusable /> and has not been
          created again.
        </Callout>
      )}
      {failed && <Callout tone="warning">Failed when last checked: {failed}.</Callout>}
      <Split side={<About dataset={dataset} />}>
        {children}
        <Pair>
          <Jobs dataset={dataset} access="write" />
          <Jobs dataset={dataset} access="read" />
        </Pair>
        {dataset.hidden_jobs > 0 && (
          <p className="muted">
            Also named by{" "}
            <Link to={routes.jobs({ dataset: dataset.id, hidden: 1 })}>
              {plural(dataset.hidden_jobs, "hidden job")}
            </Link>
            .
          </p>
        )}
        {results.length > 0 && (
          <Section title="Data quality" count={assertionSummary(results)}>
            <Assertions
              items={results}
              origin={({ run, at }) => (
                <Link to={routes.run(run.id)}>
                  <RelativeTime time={at} />
                </Link>
              )}
            />
          </Section>
        )}
        <OtherNames dataset={dataset} />
        <Duplicates id={dataset.id} />
      </Split>
    </Stack>
  );
}

function About({ dataset }: { dataset: Dataset }) {
  const write = dataset.last_write;
  const tags = dataset.tags.filter((tag) => !tag.column);
  return (
    <Section title="About">
      <Card padded>
        <Stack gap={12}>
          {dataset.description && <Prose text={dataset.description} />}
          <Properties
            items={{
              Namespace: <Link to={routes.datasets({ ns: dataset.namespace })}>{dataset.namespace}</Link>,
              "Local to": dataset.local_to && <JobLink job={dataset.local_to} />,
              Owners: <Owners owners={dataset.owners} />,
              Tags: tags.length > 0 && <Tags tags={tags} />,
              "Last write": <LastWrite write={write} absent="None reported" />,
              Written: write && volumeText(write),
              "Known from": !dataset.first_seen && "SQL or a manual edge. No event lists it.",
              "First seen": dataset.first_seen && <RelativeTime time={dataset.first_seen} focusable />,
              "Last seen": dataset.last_seen && <RelativeTime time={dataset.last_seen} focusable />,
            }}
          />
        </Stack>
      </Card>
    </Section>
  );
}

export function LastWrite({ write, absent }: { write: Schemas["Write"] | null; absent: string }) {
  if (!write) return <span className="muted">{absent}</span>;
  return write.run ? <RunLink run={write.run} time={write.at} /> : <RelativeTime time={write.at} />;
}

function Jobs({ dataset, access }: { dataset: Dataset; access: "read" | "write" }) {
  const [title, jobs, total] =
    access === "write"
      ? (["Written by", dataset.writers, dataset.writer_count] as const)
      : (["Read by", dataset.readers, dataset.reader_count] as const);
  return (
    <Section title={title} count={total}>
      <List
        items={jobs}
        total={total}
        fold={5}
        empty={`No ${dataset.hidden_jobs ? "visible " : ""}job has reported that it ${access}s this.`}
        rest={<Link to={routes.jobs({ dataset: dataset.id, role: access })}>List all</Link>}
      >
        {(job) => (
          <>
            <JobLink job={job} withNamespace />
            <RunLink run={job.latest_run} />
          </>
        )}
      </List>
    </Section>
  );
}
