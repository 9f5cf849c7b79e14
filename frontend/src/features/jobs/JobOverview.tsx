import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { plural } from "../../lib/format";
import { routes } from "../../routes";
import { Callout } from "../../ui/Callout";
import { Chip } from "../../ui/Chip";
import { CodeBlock } from "../../ui/CodeBlock";
import { List } from "../../ui/List";
import { Message } from "../../ui/Message";
import { Card, Pair, Section, Split, Stack } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { PlatformIcon } from "../../ui/PlatformIcon";
import { Properties } from "../../ui/Properties";
import { Prose } from "../../ui/Prose";
import { RelativeTime } from "../../ui/RelativeTime";
import { jobKind, Owners, Tags } from "../catalog/labels";
import { DatasetLink, JobIcon, JobLink, NameLink } from "../catalog/links";
import { RunLink } from "../runs/RunStatus";
import { useJobLinks } from "./queries";

type Job = Schemas["JobDetail"];

interface Props {
  /** From `useJob`. */
  job: Job;
  /** Sections to put below its datasets. */
  children?: ReactNode;
}

export function JobOverview({ job, children }: Props) {
  // A pipeline usually leaves reading and writing to its tasks.
  const showsDatasets = job.input_count + job.output_count > 0 || job.child_count === 0;
  return (
    <Stack gap={16}>
      {job.placeholder && (
        <Callout>This job has sent no events. It is known only from what other jobs say.</Callout>
      )}
      {job.latest_run?.state === "failed" && (
        <Callout tone="failed">
          Its <Link to={routes.run(job.latest_run.id)}>latest run</Link> failed
          {job.latest_run.error_message ? `: ${job.latest_run.error_message}` : "."}
        </Callout>
      )}
      <Split side={<About job={job} />}>
        {showsDatasets && (
          <Pair>
            <Datasets job={job} access="read" />
            <Datasets job={job} access="write" />
          </Pair>
        )}
        {job.hidden_datasets > 0 && (
          <p className="muted">
            It also names{" "}
            <Link to={routes.datasets({ job: job.id, hidden: 1 })}>
              {plural(job.hidden_datasets, "hidden dataset")}
            </Link>
            .
          </p>
        )}
        {children}
        {job.child_count > 0 && (
          <Section title="Child jobs" count={job.child_count}>
            <List
              items={job.children}
              total={job.child_count}
              fold={12}
              rest={<Link to={routes.jobs({ parent: job.id, hidden: job.hiding && 1 })}>List all</Link>}
            >
              {(child) => (
                <>
                  <JobLink job={child} />
                  <RunLink run={child.latest_run} />
                </>
              )}
            </List>
          </Section>
        )}
        {job.hidden_children > 0 && (
          <p className="muted">
            It has{" "}
            <Link to={routes.jobs({ parent: job.id, hidden: 1 })}>
              {plural(job.hidden_children, "hidden child job")}
            </Link>
            .
          </p>
        )}
        <DeclaredLinks id={job.id} />
        {job.sql && (
          <Section title="SQL">
            <CodeBlock code={job.sql} label="SQL" wrap>
              {/* Templates leave screens of blank lines. A copy still gets the text as sent. */}
              {job.sql.trim().replace(/\n\s*\n/g, "\n\n")}
            </CodeBlock>
          </Section>
        )}
        {job.notice_count > 0 && (
          <Section
            title="Warnings"
            count={job.notice_count}
            hint="Parts of its events that could not be used."
          >
            <List
              items={job.notices}
              total={job.notice_count}
              rest={<Link to={routes.events({ job: job.id })}>List all</Link>}
            >
              {(notice) => (
                <>
                  <Message text={notice.message} />
                  <Link to={routes.event(notice.event)}>
                    <RelativeTime time={notice.last_seen} />
                  </Link>
                </>
              )}
            </List>
          </Section>
        )}
      </Split>
    </Stack>
  );
}

function About({ job }: { job: Job }) {
  return (
    <Section title="About">
      <Card padded>
        <Stack gap={12}>
          {job.description && <Prose text={job.description} />}
          <Properties
            items={{
              Namespace: <Link to={routes.jobs({ ns: job.namespace })}>{job.namespace}</Link>,
              Kind: jobKind(job) + (job.processing ? `, ${job.processing.toLowerCase()}` : ""),
              Parent: job.parent && <JobLink job={job.parent} />,
              "In graph":
                job.nodes.length > 0 &&
                job.nodes.map(({ pipeline, name }) => (
                  <NameLink
                    key={pipeline.id + name}
                    to={routes.pipelineNode(pipeline.id, name)}
                    icon={<JobIcon job={pipeline} />}
                    name={name}
                    detail={pipeline.name}
                  />
                )),
              Owners: <Owners owners={job.owners} />,
              Tags: job.tags.length > 0 && <Tags tags={job.tags} />,
              "Latest run": <RunLink run={job.latest_run} />,
              "First seen": job.first_seen && <RelativeTime time={job.first_seen} focusable />,
            }}
          />
        </Stack>
      </Card>
    </Section>
  );
}

function Datasets({ job, access }: { job: Job; access: "read" | "write" }) {
  const [title, datasets, total] =
    access === "read"
      ? (["Reads", job.inputs, job.input_count] as const)
      : (["Writes", job.outputs, job.output_count] as const);
  return (
    <Section title={title} count={total}>
      <List
        items={datasets}
        total={total}
        empty={`No ${job.hidden_datasets ? "visible " : ""}${access}s reported.`}
        rest={<Link to={routes.datasets({ job: job.id, role: access })}>List all</Link>}
      >
        {(dataset) => <DatasetLink dataset={dataset} withNamespace />}
      </List>
    </Section>
  );
}

function DeclaredLinks({ id }: { id: string }) {
  const links = useJobLinks(id);
  if (!links.isError && !links.data?.length) return null;
  return (
    <Section title="Declared links" hint="Stated by a producer in the lineage facet.">
      <PagedRows query={links}>
        {(rows) => (
          <List items={rows} fold={rows.length}>
            {({ other, direction }) => (
              <>
                <NameLink
                  to={routes[other.kind](other.id)}
                  icon={<PlatformIcon platform={other.platform} kind={other.kind} />}
                  name={other.name}
                  detail={other.namespace}
                />
                <Chip>{direction === "upstream" ? "Upstream" : "Downstream"}</Chip>
              </>
            )}
          </List>
        )}
      </PagedRows>
    </Section>
  );
}
