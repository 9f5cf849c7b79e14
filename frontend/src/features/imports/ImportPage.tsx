import { useMutation, useMutationState } from "@tanstack/react-query";
import { useEffect, useRef, useState, type FormEvent } from "react";
import { api, serverUrl, unwrap, type Schemas } from "../../api/client";
import { usePageTitle } from "../../lib/pageTitle";
import { Button } from "../../ui/Button";
import { Callout } from "../../ui/Callout";
import { CodeBlock } from "../../ui/CodeBlock";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Page, PageHeader, Section, Stack } from "../../ui/Page";
import { CheckReport, useCheck } from "../changes/CheckReport";
import { useMayEdit } from "../session/session";
import { DropZone } from "./DropZone";
import { ImportOptions } from "./ImportOptions";
import styles from "./imports.module.css";
import { ImportSummary } from "./ImportSummary";
import { WorkflowExport } from "./WorkflowExport";

const IMPORT_KEY = ["import"];
const COMMAND = `HEADWATER_URL=${serverUrl("").slice(0, -1)} headwater import my-project/`;

export function ImportPage() {
  const mayImport = useMayEdit();
  usePageTitle("Import");
  return (
    <Page>
      <PageHeader
        title="Import"
        subtitle="See the lineage of Hop projects, DolphinScheduler workflows or SQL files, without running anything."
      />
      {mayImport ? (
        <Importer />
      ) : (
        <Stack>
          <Callout>Only an editor or an administrator can import from this page.</Callout>
          <FromTerminal />
        </Stack>
      )}
    </Page>
  );
}

function Importer() {
  const [files, setFiles] = useState<File[]>([]);
  const [environments, setEnvironments] = useState<File[]>([]);
  const outcome = useRef<HTMLDivElement>(null);
  const check = useCheck();
  const upload = useMutation({
    mutationKey: IMPORT_KEY,
    gcTime: Infinity,
    // The generated type calls a file a string.
    mutationFn: (form: FormData) => unwrap(api.POST("/api/import", { body: form as never })),
  });
  // From the cache, so that it is still there after following one of its links and coming back.
  const summary = useMutationState({
    filters: { mutationKey: IMPORT_KEY },
    select: (mutation) => mutation.state.data as Schemas["ImportSummary"] | undefined,
  }).at(-1);
  useEffect(() => {
    if (upload.data) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [upload.data]);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (upload.isPending || check.isPending || !files.length) return;
    const form = new FormData(event.currentTarget);
    for (const field of ["variables", "datasources"]) {
      const lines = String(form.get(field)).split(/\r?\n/);
      form.delete(field);
      for (const line of lines) form.append(field, line);
    }
    for (const file of files) form.append("files", file);
    for (const file of environments) form.append("environments", file);
    const { submitter } = event.nativeEvent as SubmitEvent;
    if (submitter?.dataset.check) return check.mutate(form);
    check.reset();
    upload.mutate(form);
  }

  return (
    <form onSubmit={submit} className={styles.layout}>
      <Section title="Files" hint="They are read in memory and not kept. No password is stored.">
        <DropZone files={files} onChange={setFiles} />
        <div className={styles.submit}>
          <Button type="submit" variant="primary" disabled={!files.length} aria-busy={upload.isPending}>
            {upload.isPending ? "Importing…" : "Import"}
          </Button>
          <Button type="submit" data-check disabled={!files.length} aria-busy={check.isPending}>
            {check.isPending ? "Checking…" : "Check first"}
          </Button>
          <span className="muted">Importing again is safe: what has not changed is left alone.</span>
        </div>
        {upload.error && <ErrorNotice title="The import failed" error={upload.error} />}
      </Section>
      <div className={styles.side}>
        <Section title="Options" hint="All may be left empty.">
          <ImportOptions environments={environments} onEnvironments={setEnvironments} />
        </Section>
      </div>
      <div ref={outcome} className={styles.result}>
        {check.data || check.error ? (
          <CheckReport check={check} />
        ) : summary ? (
          <ImportSummary summary={summary}>
            {upload.data && (
              <WorkflowExport key={upload.submittedAt} summary={upload.data} sent={upload.variables} />
            )}
          </ImportSummary>
        ) : (
          <FromTerminal />
        )}
      </div>
    </form>
  );
}

function FromTerminal() {
  return (
    <Section
      title="From a terminal"
      hint="With an ingest token in HEADWATER_TOKEN, this takes a folder of any size, and suits a CI job."
    >
      <CodeBlock code={COMMAND} label="import command" wrap />
    </Section>
  );
}
