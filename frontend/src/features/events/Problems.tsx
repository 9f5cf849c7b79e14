import { OctagonX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { serverUrl } from "../../api/client";
import type { Paged } from "../../api/paged";
import { plural } from "../../lib/format";
import { routes } from "../../routes";
import { CodeBlock } from "../../ui/CodeBlock";
import { Disclosure } from "../../ui/Disclosure";
import { List } from "../../ui/List";
import { Message } from "../../ui/Message";
import { Section } from "../../ui/Page";
import { PagedRows } from "../../ui/PagedRows";
import { RelativeTime } from "../../ui/RelativeTime";
import { useMayEdit } from "../session/session";
import styles from "./events.module.css";
import { useFailedDerivations, useNotices, useRefusals, useRejects } from "./queries";

interface Problem {
  reason: string;
  /** Whose it is, and links onwards. */
  facts: ReactNode;
  time?: string;
  more?: ReactNode;
}

interface Props<Row> {
  title: string;
  hint: string;
  tone: "warning" | "failed";
  query: Paged<Row>;
  describe: (row: Row) => Problem;
}

/** Takes no room while there are none: the steps above already say so. */
function Problems<Row extends { id: string | number }>({ title, hint, tone, query, describe }: Props<Row>) {
  if (!query.isError && !query.data?.length) return null;
  const Icon = tone === "failed" ? OctagonX : TriangleAlert;
  return (
    <Section title={title} hint={hint}>
      <PagedRows query={query}>
        {(rows) => (
          <List items={rows} fold={rows.length}>
            {(row) => {
              const { reason, facts, time, more } = describe(row);
              return (
                <div key={row.id} className={styles.problem}>
                  <Icon size={16} aria-hidden style={{ color: `var(--${tone})` }} />
                  <div>
                    <Message text={reason} />
                    <div className={styles.facts}>{facts}</div>
                    {more}
                  </div>
                  <span className="muted">{time && <RelativeTime time={time} />}</span>
                </div>
              );
            }}
          </List>
        )}
      </PagedRows>
    </Section>
  );
}

export function Refusals() {
  return (
    <Problems
      title="Refused requests"
      hint="Answered with an error and not stored. Mend the producer, then send them again."
      tone="warning"
      query={useRefusals()}
      describe={({ reason, sender, count, first_seen, last_seen, excerpt }) => ({
        reason,
        time: last_seen,
        facts: (
          <>
            <span>Sent by {sender}</span>
            {count > 1 && (
              <span>
                {plural(count, "time")}, first <RelativeTime time={first_seen} />
              </span>
            )}
          </>
        ),
        more: excerpt && (
          <Disclosure summary="What was sent">
            <CodeBlock code={excerpt} label="the start of the request" wrap />
          </Disclosure>
        ),
      })}
    />
  );
}

/** Retrying is done in the admin, so only those who may edit get the link. */
function AdminLink({ path }: { path: string }) {
  const mayEdit = useMayEdit();
  return mayEdit && <a href={serverUrl(`/admin/${path}`)}>Open in admin</a>;
}

export function RetryLink({ id }: { id: number }) {
  return <AdminLink path={`events/reject/${id}/change/`} />;
}

export function Rejects() {
  return (
    <Problems
      title="Rejected events"
      hint="Stored, but they could not be read. An editor can retry them."
      tone="failed"
      query={useRejects()}
      describe={({ id, event, reason, rejected_at }) => ({
        reason,
        time: rejected_at,
        facts: (
          <>
            <span>
              {event.name} in {event.namespace}
            </span>
            <Link to={routes.event(event.digest)}>Raw event</Link>
            <RetryLink id={id} />
          </>
        ),
      })}
    />
  );
}

export function FailedDerivations() {
  return (
    <Problems
      title="Failed derivations"
      hint="Their events were read, but their edges could not be worked out and may be out of date. An editor can retry them."
      tone="failed"
      query={useFailedDerivations()}
      describe={({ id, kind, name, namespace, reason }) => ({
        reason,
        facts: (
          <>
            {kind ? (
              <span>
                <Link to={routes[kind](id)}>{name ?? id}</Link> in {namespace}
              </span>
            ) : (
              <span>
                Of no known job, dataset or run: <code>{id}</code>
              </span>
            )}
            <AdminLink path="lineage/mark/" />
          </>
        ),
      })}
    />
  );
}

export function Notices({ job }: { job?: string }) {
  return (
    <Problems
      title="Warnings"
      hint="These events were used, except for the part named."
      tone="warning"
      query={useNotices(job)}
      describe={({ job, message, last_seen, event }) => ({
        reason: message,
        time: last_seen,
        facts: (
          <>
            {job && <Link to={routes.job(job.id)}>{job.name}</Link>}
            <Link to={routes.event(event)}>Raw event</Link>
          </>
        ),
      })}
    />
  );
}
