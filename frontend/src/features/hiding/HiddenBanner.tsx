import { Eye, EyeOff } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { routes } from "../../routes";
import { Button } from "../../ui/Button";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { RelativeTime } from "../../ui/RelativeTime";
import { useMayEdit } from "../session/session";
import styles from "./hiding.module.css";
import { useSetHidden } from "./queries";

type Hiding = Schemas["HidingRow"];

interface Props {
  hiding: Hiding | null | undefined;
  noun: string;
  /** Of the dataset or job on the page. */
  id?: string;
}

/** What it is hidden with, unless it was hidden itself. */
function holderOf({ id, kind, namespace, name }: Hiding, own: string | undefined) {
  if (!own || id === own || kind === "dataset") return null;
  if (kind === "job") return { label: name!, to: routes.job(id), restore: "Restore all of it" };
  const list = kind === "job_namespace" ? routes.jobs : routes.datasets;
  return { label: `the namespace ${namespace}`, to: list({ ns: namespace }), restore: "Restore namespace" };
}

/** Says who hid the subject of a page and why, and offers editors the way back. */
export function HiddenBanner({ hiding, noun, id }: Props) {
  const mayEdit = useMayEdit();
  const change = useSetHidden();
  if (!hiding) return null;
  const holder = holderOf(hiding, id);
  return (
    <section aria-label="Hidden" className={styles.banner}>
      <EyeOff size={16} aria-hidden />
      <div>
        <p>
          <strong>This {noun} is hidden</strong>
          {holder && (
            <>
              {" with "}
              <Link to={holder.to}>{holder.label}</Link>
            </>
          )}
          . Lists, search and the graph leave it out.
        </p>
        <p className="muted">
          {hiding.author ? `By ${hiding.author}, ` : "Hidden "}
          <RelativeTime time={hiding.at} focusable />
          {hiding.note ? `: ${hiding.note}` : "."}
        </p>
        {change.error && <ErrorNotice title="This was not restored" error={change.error} />}
      </div>
      {mayEdit && (
        <Button
          icon={Eye}
          aria-disabled={change.isPending}
          onClick={() => change.isPending || change.mutate({ id: hiding.id, hidden: false })}
        >
          {holder?.restore ?? "Restore"}
        </Button>
      )}
    </section>
  );
}
