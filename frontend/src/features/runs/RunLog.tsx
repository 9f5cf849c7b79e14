import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ChevronDown, ChevronUp, OctagonX, ScrollText } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { formatNumber, plural } from "../../lib/format";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { EmptyState } from "../../ui/EmptyState";
import { FilterInput } from "../../ui/FilterInput";
import { Loaded } from "../../ui/Loaded";
import { matching, neighbour, pieces } from "./logSearch";
import { useRunLog } from "./queries";
import styles from "./RunLog.module.css";

type Log = Schemas["RunLog"];

/** `line` counts from 1, as it is shown. */
const VIEW = { find: param.text(), line: param.integer(0) };
const LINE_HEIGHT = 20;

export function RunLog({ run }: { run: Schemas["RunDetail"] }) {
  return (
    <Loaded query={useRunLog(run.id)}>
      {(log) =>
        log.lines.length ? (
          <div className={styles.log}>
            <Notes log={log} run={run} />
            <Lines log={log} />
          </div>
        ) : (
          <EmptyState icon={ScrollText} title={log.expired ? "This log is no longer kept" : "No lines"}>
            {log.expired
              ? "Retention has deleted its text."
              : "No line that has been received belongs to this run."}
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function Lines({ log: { lines, errors } }: { log: Log }) {
  const [{ find, line }, setView] = useUrlState(VIEW);
  const scroller = useRef<HTMLDivElement>(null);
  const found = useMemo(() => (find ? matching(lines, find) : null), [lines, find]);
  const isError = useMemo(() => new Set(errors), [errors]);
  const current = line > 0 && line <= lines.length ? line - 1 : errors[0];
  const rows = useVirtualizer({
    count: found?.length ?? lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useMemo(() => (index: number) => found?.[index] ?? index, [found]),
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
    paddingStart: 8,
    paddingEnd: 8,
  });
  useEffect(() => {
    if (find || current === undefined) rows.scrollToOffset(0);
    else rows.scrollToIndex(current, { align: "center" });
  }, [rows, find, current]);

  const show = (index = 0) => {
    setView({ find: "", line: index + 1 });
    // The line may be the current one, and have been scrolled away from.
    if (!find) rows.scrollToIndex(index, { align: "center" });
  };
  const place = errors.indexOf(current ?? -1) + 1;
  return (
    <>
      <div className={styles.controls}>
        <FilterInput label="Search the log" value={find} onChange={(find) => setView({ find })} />
        <span role="status" className={styles.count}>
          {found && `${formatNumber(found.length)} of `}
          {plural(lines.length, "line")}
        </span>
        {errors.length > 0 && (
          <span className={styles.stepper}>
            <OctagonX size={14} aria-hidden />
            {place > 0 && !find
              ? `Error line ${formatNumber(place)} of ${formatNumber(errors.length)}`
              : plural(errors.length, "error line")}
            <IconButton
              size="small"
              icon={ChevronUp}
              label="Previous error"
              onClick={() => show(neighbour(errors, current ?? 0, -1))}
            />
            <IconButton
              size="small"
              icon={ChevronDown}
              label="Next error"
              onClick={() => show(neighbour(errors, current ?? 0, 1))}
            />
          </span>
        )}
        <CopyButton text={() => lines.join("\n")} label="Copy the log" />
      </div>
      <div ref={scroller} role="group" aria-label="Log" tabIndex={0} className={styles.lines}>
        {found?.length === 0 && <p className={styles.none}>No line holds “{find}”.</p>}
        <div style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map((row) => {
            const index = found?.[row.index] ?? row.index;
            return (
              <div
                key={row.key}
                ref={rows.measureElement}
                data-index={row.index}
                aria-current={index === current || undefined}
                className={clsx(styles.line, isError.has(index) && styles.error)}
                style={{ transform: `translateY(${row.start}px)` }}
              >
                {found ? (
                  <button type="button" title="Show in the whole log" onClick={() => show(index)}>
                    {index + 1}
                  </button>
                ) : (
                  <span>{index + 1}</span>
                )}
                <code>
                  {pieces(lines[index]!, find).map((piece, at) =>
                    at % 2 ? <mark key={at}>{piece}</mark> : piece,
                  )}
                </code>
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function Notes({ log, run }: { log: Log; run: Schemas["RunDetail"] }) {
  const source = run.ancestors.find(({ id }) => id === log.source);
  if (!source && !log.omitted_lines && !log.lines_in_children) return null;
  return (
    <p className="muted">
      {source && (
        <>
          These are this run’s lines in{" "}
          <Link to={routes.run(source.id, { tab: "log" })}>the log of {source.job.name}</Link>.{" "}
        </>
      )}
      {log.omitted_lines > 0 &&
        `The log was too long to keep whole: ${plural(log.omitted_lines, "line is", "lines are")} left out. `}
      {log.lines_in_children > 0 &&
        `${plural(log.lines_in_children, "more line is", "more lines are")} in the logs of the runs that it started.`}
    </p>
  );
}
