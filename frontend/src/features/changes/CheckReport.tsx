import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

import { api, unwrap, type Schemas } from "../../api/client";
import { plural } from "../../lib/format";
import { Callout } from "../../ui/Callout";
import { Chip } from "../../ui/Chip";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { List } from "../../ui/List";
import { Section, Stack } from "../../ui/Page";
import { stoppedAt } from "../hiding/words";
import styles from "./changes.module.css";
import { EdgeTable, describeCounts } from "./parts";

type Report = Schemas["FilesCheckReport"];

export function useCheck() {
  return useMutation({
    // The generated type calls a file a string.
    mutationFn: (form: FormData) => unwrap(api.POST("/api/check/files", { body: form as never })),
  });
}

function Verdict({ report: { counts, problems, read } }: { report: Report }) {
  const edges = `${describeCounts(counts)}. Nothing was stored.`;
  if (problems.length)
    return <Callout tone="warning">{`Could not check everything. Of the rest: ${edges}`}</Callout>;
  if (!read)
    return <Callout tone="warning">These files hold no SQL, Hop or DolphinScheduler definitions.</Callout>;
  if (counts.breaks)
    return <Callout tone="failed">{`Found ${plural(counts.breaks, "break")}: ${edges}`}</Callout>;
  if (counts.possible_breaks)
    return (
      <Callout tone="warning">{`Found ${plural(counts.possible_breaks, "possible break")}: ${edges}`}</Callout>
    );
  return <Callout tone="ok">{`No breaks found: ${edges}`}</Callout>;
}

function Consumers({ consumers }: { consumers: Schemas["Consumer"][] }) {
  const listed = (noun: string, names: string[]) =>
    names.length ? [`${noun}${names.length > 1 ? "s" : ""} ${names.join(", ")}`] : [];
  return (
    <List items={consumers}>
      {({ dataset, columns, jobs, owners, possible }) => (
        <>
          <div className={styles.why}>
            <span>{dataset.name}</span>
            <span className="muted">
              {[
                ...listed("Column", columns),
                ...listed(
                  "Job",
                  jobs.map((job) => job.name),
                ),
                ...listed("Owner", owners),
              ].join(" · ")}
            </span>
          </div>
          <Chip tone={possible ? "warning" : undefined}>{possible ? "Possible" : "Exact"}</Chip>
        </>
      )}
    </List>
  );
}

function Findings({ report }: { report: Report }) {
  const { counts, problems, breaks, edges, affected, topics, skipped } = report;
  const notes = topics.flatMap(({ title, items }) => items.map(({ subject }) => [title, subject]));
  const twoLines = ([first, second]: string[]) => (
    <div className={styles.why}>
      <span>{first}</span>
      <span className="muted">{second}</span>
    </div>
  );
  return (
    <Stack>
      <Verdict report={report} />
      {report.pending > 0 && (
        <Callout>The server is still processing events, so its graph may be behind.</Callout>
      )}
      {problems.length > 0 && (
        <Section title="Not checked" count={problems.length}>
          <List items={problems}>{({ file, cause }) => twoLines([file, cause])}</List>
        </Section>
      )}
      {breaks.length > 0 && (
        <Section title="Breaks" count={counts.breaks + counts.possible_breaks}>
          <List items={breaks} total={counts.breaks + counts.possible_breaks}>
            {({ sentence, possible, consumers }) => (
              <div className={styles.why}>
                <span>
                  <b>{sentence}</b> {possible ? "These may be made from it:" : "These are made from it:"}
                </span>
                <Consumers consumers={consumers} />
              </div>
            )}
          </List>
        </Section>
      )}
      {edges.length > 0 && (
        <Section title="Edges" count={counts.added + counts.removed + counts.changed}>
          <EdgeTable edges={edges} isProposed />
        </Section>
      )}
      {affected.length > 0 && (
        <Section
          title="Affected"
          count={affected.length}
          hint={report.truncated && "Only the nearest were followed."}
        >
          <Consumers consumers={affected} />
        </Section>
      )}
      {report.hidden_edges > 0 && (
        <p className="muted">{stoppedAt(report.hidden_edges)}, which were not checked.</p>
      )}
      {notes.length > 0 && (
        <Section title="Notes" count={notes.length}>
          <List items={notes} fold={3}>
            {twoLines}
          </List>
        </Section>
      )}
      {skipped > 0 && <p className="muted">{`Skipped ${plural(skipped, "other file")}.`}</p>}
    </Stack>
  );
}

/** What importing the chosen files would change and break. */
export function CheckReport({ check: { data, error } }: { check: ReturnType<typeof useCheck> }) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    frame.current?.scrollIntoView({ block: "nearest" });
  }, [data]);
  return (
    <div ref={frame} role="region" aria-label="Check">
      {error && <ErrorNotice title="The check failed" error={error} />}
      {data && <Findings report={data} />}
    </div>
  );
}
