import { Inbox, ListTree, RotateCw, Waypoints, Workflow } from "lucide-react";
import { Link, useParams } from "react-router";
import type { Schemas } from "../../api/client";
import { formatExactTime, formatNumber, plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { useRecordVisit } from "../../lib/recent";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { DetailPage } from "../../shell/DetailPage";
import { ButtonLink } from "../../ui/Button";
import { Callout } from "../../ui/Callout";
import { CopyButton } from "../../ui/CopyButton";
import { EmptyState } from "../../ui/EmptyState";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { PageHeader, Stack } from "../../ui/Page";
import { Properties } from "../../ui/Properties";
import { RelativeTime } from "../../ui/RelativeTime";
import { statusLook } from "../../ui/Status";
import { Tabs } from "../../ui/Tabs";
import { EventList } from "../events/EventList";
import { usePreviousRuns, useRun, useRunExecution } from "./queries";
import { RunDatasets } from "./RunDatasets";
import { RunErrors } from "./RunErrors";
import { RunFacets } from "./RunFacets";
import { RunMetrics, RunResources } from "./RunFigures";
import { RunImpact } from "./RunImpact";
import { RunLog } from "./RunLog";
import { RunStatements } from "./RunStatements";
import { RunBadge, RunDuration, RunLink, useRunStatus } from "./RunStatus";
import { Timeline } from "./Timeline";
import { shortName } from "./timelineRows";

type Run = Schemas["RunDetail"];

const VIEW = { tab: param.choice("overview", "log", "facets", "events") };

export function RunPage() {
  const { id = "" } = useParams();
  return (
    <DetailPage
      noun="run"
      query={useRun(id)}
      section={{ label: "Runs", to: routes.runs() }}
      crumbs={crumbsOf}
    >
      {(run) => <Details run={run} />}
    </DetailPage>
  );
}

function crumbsOf(run: Run) {
  return [...run.ancestors, run].map(({ id, job }, index) => ({
    label: index ? shortName(job.name, run.ancestors[index - 1]!.job.name) : job.name,
    to: index < run.ancestors.length ? routes.run(id) : undefined,
  }));
}

function Details({ run }: { run: Run }) {
  const [{ tab }, setView] = useUrlState(VIEW);
  const status = useRunStatus(run);
  const execution = useRunExecution(run.id).data;
  const failed = run.state === "failed";
  usePageTitle(`Run of ${run.job.name}`);
  useRecordVisit({ kind: "run", id: run.id, ...run.job });

  const overview = (
    <Stack>
      {execution && <RunMetrics execution={execution} />}
      {run.descendant_count > run.statement_count && <Timeline run={run} />}
      {failed && <RunImpact id={run.id} />}
      <RunDatasets run={run} />
      {run.statement_count > 0 && <RunStatements run={run} />}
      {execution && <RunResources execution={execution} />}
    </Stack>
  );
  return (
    <>
      <PageHeader
        title={run.job.name}
        badges={<RunBadge run={run} />}
        subtitle={
          <>
            Run <code>{run.run_id}</code>
            <CopyButton text={run.run_id} label="Copy run id" />
          </>
        }
        actions={
          <>
            {run.pipeline ? (
              <ButtonLink to={routes.pipeline(run.pipeline.id, { run: run.pipeline_run })} icon={Workflow}>
                Graph of this run
              </ButtonLink>
            ) : (
              <ButtonLink to={routes.lineage("run", run.id)} icon={Waypoints}>
                View lineage
              </ButtonLink>
            )}
            <ButtonLink to={routes.impact("run", run.id)} icon={ListTree}>
              What this affects
            </ButtonLink>
            {(failed || run.state === "aborted") && (
              <ButtonLink to={routes.reruns({ run: run.id })} icon={RotateCw} variant="primary">
                What to rerun
              </ButtonLink>
            )}
          </>
        }
      />
      <Facts run={run} execution={execution} />
      {status === "stale" && (
        <Callout tone="warning">
          Not heard from since {formatExactTime(run.last_heard_at ?? run.seen_at)}. It may still be running,
          or have ended without saying so.
        </Callout>
      )}
      {run.placeholder && (
        <Callout>This run has sent no events. It is known only as the parent of other runs.</Callout>
      )}
      {run.retry && <Retried retry={run.retry} />}
      <RunErrors run={run} />
      <Tabs
        label="Run"
        value={tab}
        onChange={(tab) => setView({ tab })}
        tabs={[
          { value: "overview", label: "Overview", content: overview },
          ...(execution?.has_log || tab === "log"
            ? [{ value: "log" as const, label: "Log", content: <RunLog run={run} /> }]
            : []),
          { value: "facets", label: "Facets", content: <RunFacets id={run.id} /> },
          {
            value: "events",
            label: "Raw events",
            content: (
              <EventList
                run={run.id}
                empty={
                  run.placeholder ? undefined : (
                    <EmptyState icon={Inbox} title="Its events are no longer kept">
                      Retention has deleted them.
                    </EmptyState>
                  )
                }
              />
            ),
          },
        ]}
      />
    </>
  );
}

function Retried({ retry }: { retry: Schemas["RunRow"] }) {
  const status = useRunStatus(retry);
  return (
    <Callout tone={status === "succeeded" ? "ok" : undefined}>
      This task was tried again. <Link to={routes.run(retry.id)}>Attempt {retry.attempt}</Link>:{" "}
      {statusLook(status).label.toLowerCase()}.
    </Callout>
  );
}

function Facts({ run, execution }: { run: Run; execution?: Schemas["RunExecution"] }) {
  const before = usePreviousRuns(run.id).data;
  const parent = run.ancestors.at(-1);
  const time = (at: string | null) => at && <RelativeTime time={at} focusable />;
  return (
    <Properties
      across
      items={{
        Started: time(run.started_at),
        Ended: time(run.ended_at),
        "Last heard from": !run.ended_at && time(run.last_heard_at),
        Duration: <RunDuration run={run} />,
        "Reported as": execution?.status,
        Result: typeof execution?.result === "boolean" && (execution.result ? "True" : "False"),
        Copy: execution?.copy?.toString(),
        "Scheduled for": run.nominal_at && formatExactTime(run.nominal_at),
        Attempt: run.attempt && formatNumber(run.attempt),
        Mapped: run.instances.length > 0 && plural(run.instances.length, "instance"),
        Job: (
          <Link to={routes.job(run.job_id)}>
            <MiddleTruncate text={run.job.name} />
          </Link>
        ),
        Namespace: <MiddleTruncate text={run.job.namespace} />,
        "Parent run": parent && (
          <Link to={routes.run(parent.id)}>
            <MiddleTruncate text={parent.job.name} />
          </Link>
        ),
        "Previous run": before?.previous && <RunLink run={before.previous} />,
        "Previous success":
          before?.previous &&
          (before.previous_successful ? (
            <RunLink run={before.previous_successful} />
          ) : (
            <span className="muted">None</span>
          )),
      }}
    />
  );
}
