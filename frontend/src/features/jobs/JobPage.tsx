import { Waypoints, Workflow } from "lucide-react";
import { Link, useParams } from "react-router";
import type { Schemas } from "../../api/client";
import { usePageTitle } from "../../lib/pageTitle";
import { useRecordVisit } from "../../lib/recent";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { DetailPage } from "../../shell/DetailPage";
import { ButtonLink } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Facets } from "../../ui/Facets";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { PageHeader, Section } from "../../ui/Page";
import { Tabs } from "../../ui/Tabs";
import { jobKind } from "../catalog/labels";
import { JobIcon } from "../catalog/links";
import { JobDependencies } from "../dependencies/JobDependencies";
import { EventList } from "../events/EventList";
import { RunList } from "../runs/RunList";
import { HiddenBanner } from "../hiding/HiddenBanner";
import { HideButton } from "../hiding/HideButton";
import { JobOverview } from "./JobOverview";
import { useJob } from "./queries";

const VIEW = { tab: param.choice("overview", "runs", "dependencies", "facets", "events") };

export function JobPage() {
  const { id = "" } = useParams();
  return (
    <DetailPage
      noun="job"
      query={useJob(id)}
      section={{ label: "Jobs", to: routes.jobs() }}
      crumbs={(job) => [
        ...job.ancestors.map(({ id, name }) => ({ label: name, to: routes.job(id) })),
        { label: job.name },
      ]}
    >
      {(job) => <Job job={job} />}
    </DetailPage>
  );
}

function Job({ job }: { job: Schemas["JobDetail"] }) {
  const [{ tab }, setView] = useUrlState(VIEW);
  const { id, name, namespace, is_pipeline } = job;
  const [node] = job.nodes;
  const noun = is_pipeline ? "pipeline" : "job";
  usePageTitle(name);
  useRecordVisit({ kind: "job", id, name, namespace });

  const overview = (
    <JobOverview job={job}>
      {job.latest_run && (
        <Section title="Recent runs" aside={<Link to={routes.runs({ job: id })}>All runs</Link>}>
          <RunList job={id} limit={5} firstPageOnly />
        </Section>
      )}
    </JobOverview>
  );
  return (
    <>
      <PageHeader
        icon={<JobIcon job={job} size={22} />}
        title={name}
        badges={<CopyButton text={name} label="Copy name" />}
        subtitle={<MiddleTruncate text={`${jobKind(job)} · ${namespace}`} />}
        actions={
          <>
            {!job.hiding && <HideButton kind={noun} name={name} subject={{ id }} />}
            {node && !is_pipeline && (
              <ButtonLink to={routes.pipelineNode(node.pipeline.id, node.name)} icon={Workflow}>
                Show in pipeline
              </ButtonLink>
            )}
            <ButtonLink
              to={routes.lineage("job", id)}
              icon={Waypoints}
              variant={is_pipeline ? "default" : "primary"}
            >
              View lineage
            </ButtonLink>
            {is_pipeline && (
              <ButtonLink to={routes.pipeline(id)} icon={Workflow} variant="primary">
                View pipeline
              </ButtonLink>
            )}
          </>
        }
      />
      <HiddenBanner noun={noun} id={id} hiding={job.hiding} />
      <Tabs
        label="Job"
        value={tab}
        onChange={(tab) => setView({ tab })}
        tabs={[
          { value: "overview", label: "Overview", content: overview },
          { value: "runs", label: "Runs", content: <RunList job={id} /> },
          { value: "dependencies", label: "Dependencies", content: <JobDependencies job={job} /> },
          {
            value: "facets",
            label: "Facets",
            count: Object.keys(job.facets).length,
            content: <Facets facets={job.facets} />,
          },
          { value: "events", label: "Raw events", content: <EventList job={id} /> },
        ]}
      />
    </>
  );
}
