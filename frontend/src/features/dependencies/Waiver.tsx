import { BellOff, Undo2 } from "lucide-react";
import { useState, type FormEvent } from "react";

import { Button } from "../../ui/Button";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Section, Stack } from "../../ui/Page";
import { RelativeTime } from "../../ui/RelativeTime";
import { TextInput } from "../../ui/TextInput";
import { useMayEdit } from "../session/session";
import styles from "./dependencies.module.css";
import type { Dependency } from "./facts";
import { useSetWaiver } from "./queries";

/** Who waived a dependency and why, and for an editor the way to waive or restore it. */
export function Waiver({ dependency: { upstream, downstream, waiver } }: { dependency: Dependency }) {
  const mayEdit = useMayEdit();
  const change = useSetWaiver();
  const [note, setNote] = useState("");

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!change.isPending)
      change.mutate({ upstream, downstream, waived: !waiver, note: waiver ? "" : note.trim() });
  }

  return (
    <Section title={waiver ? "Waived" : "Waive it"}>
      <Stack gap={8}>
        {waiver?.note && <blockquote className={styles.note}>{waiver.note}</blockquote>}
        <p className={styles.hint}>
          {waiver ? (
            <>
              By {waiver.author}, <RelativeTime time={waiver.at} />.
            </>
          ) : (
            "If old data will do. It then stops counting as a race, and the readiness gate does not wait for it."
          )}
          {!mayEdit && ` Only an editor can ${waiver ? "restore" : "waive"} it.`}
        </p>
        {mayEdit && (
          <form className={styles.form} onSubmit={submit}>
            {!waiver && (
              <TextInput
                aria-label="Note"
                placeholder="Why is this safe?"
                autoComplete="off"
                value={note}
                onChange={(event) => setNote(event.target.value)}
              />
            )}
            <Button type="submit" icon={waiver ? Undo2 : BellOff} aria-disabled={change.isPending}>
              {waiver ? "Restore" : "Waive"}
            </Button>
          </form>
        )}
        {change.error && <ErrorNotice title="This was not saved" error={change.error} />}
      </Stack>
    </Section>
  );
}
