import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { routes } from "../../routes";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { RelativeTime } from "../../ui/RelativeTime";
import { StatusIcon, type Status } from "../../ui/Status";
import styles from "./readiness.module.css";

type Writer = Schemas["Writer"];

const DATASETS_SHOWN = 3;

const LOOKS: Record<Writer["cause"], { state: Status | null; label?: string }> = {
  running: { state: "running" },
  failed: { state: "failed" },
  aborted: { state: "aborted" },
  upstream_failed: { state: "upstream_failed" },
  skipped: { state: "skipped" },
  no_run: { state: null, label: "No run" },
  never_reported: { state: null, label: "No runs" },
  succeeded: { state: "succeeded" },
  other_branch: { state: "skipped" },
  waived: { state: null, label: "Waived" },
  switch_off: { state: null, label: "Switched off" },
  hidden: { state: null, label: "Hidden" },
};

function pageOf({ job_id, pipeline, node }: Writer): string | null {
  if (job_id) return routes.job(job_id);
  return pipeline && node !== null ? routes.pipelineNode(pipeline.id, node) : null;
}

/** An upstream node: its state, why, and what is read from it. */
export function WriterRow({ writer }: { writer: Writer }) {
  const { job, cause, reason, run, datasets } = writer;
  const page = pageOf(writer);
  const name = <MiddleTruncate text={job.name} tail={20} />;
  const more = datasets.length - DATASETS_SHOWN;
  return (
    <div className={styles.writer}>
      <StatusIcon {...LOOKS[cause]} />
      <div className={styles.name}>{page ? <Link to={page}>{name}</Link> : name}</div>
      {run && (
        <Link to={routes.run(run.id)} className={styles.run}>
          {run.job_id === writer.pipeline?.id ? "Pipeline run" : "Run"}{" "}
          <RelativeTime time={run.started_at ?? run.seen_at} />
        </Link>
      )}
      <p className={styles.detail}>
        {reason} Writes{" "}
        {datasets.slice(0, DATASETS_SHOWN).map((dataset, index) => (
          <span key={dataset.id}>
            {index > 0 && ", "}
            <Link to={routes.dataset(dataset.id)}>{dataset.name}</Link>
          </span>
        ))}
        {more > 0 && ` and ${formatNumber(more)} more`}.
      </p>
    </div>
  );
}
