import { EyeOff } from "lucide-react";
import { useState, type FormEvent } from "react";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { TextInput } from "../../ui/TextInput";
import { useMayEdit } from "../session/session";
import styles from "./hiding.module.css";
import { useSetHidden, type HidingBody } from "./queries";

const EFFECTS = {
  dataset: "leaves lists, search and the graph under all its names, and lineage stops short of it.",
  job: "leaves lists, search and the graph, with its runs and the edges that only it makes. The readiness gate stops waiting for it.",
  pipeline:
    "leaves lists, search and the graph, with its tasks, their runs and the edges that only they make. The readiness gate stops waiting for them.",
  dataset_namespace: "leaves lists, search and the graph with all its datasets, later ones too.",
  job_namespace:
    "leaves lists, search and the graph with all its jobs, later ones too, and the edges that only they make. The readiness gate stops waiting for them.",
};

interface Props {
  kind: keyof typeof EFFECTS;
  name: string;
  subject: HidingBody;
}

/** Shown only to those who may edit. */
export function HideButton(props: Props) {
  const [isOpen, setOpen] = useState(false);
  if (!useMayEdit()) return null;
  return (
    <>
      <Button icon={EyeOff} onClick={() => setOpen(true)}>
        {props.kind.endsWith("namespace") ? "Hide namespace…" : "Hide…"}
      </Button>
      {isOpen && <HideDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function HideDialog({ kind, name, subject, onClose }: Props & { onClose: () => void }) {
  const change = useSetHidden();
  const [note, setNote] = useState("");

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!change.isPending)
      change.mutate({ ...subject, hidden: true, note: note.trim() }, { onSuccess: onClose });
  }

  return (
    <Dialog title={`Hide this ${kind.endsWith("namespace") ? "namespace" : kind}?`} onClose={onClose}>
      <form className={styles.form} onSubmit={submit}>
        <p>
          <strong>{name}</strong> {EFFECTS[kind]}
        </p>
        <p className="muted">
          This applies to everyone. Nothing is deleted: links still open, and restoring brings its history
          back.
        </p>
        <label>
          Why?
          <TextInput
            autoComplete="off"
            placeholder="Shown to whoever opens a link to it"
            maxLength={2000}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
        </label>
        {change.error && <ErrorNotice title="This was not hidden" error={change.error} />}
        <div className={styles.buttons}>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" icon={EyeOff} aria-disabled={change.isPending}>
            Hide
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
