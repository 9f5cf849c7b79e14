import { serverUrl, type Schemas } from "../../api/client";
import { Chip } from "../../ui/Chip";
import { List } from "../../ui/List";
import { Section } from "../../ui/Page";
import { useMayEdit } from "../session/session";
import styles from "./datasets.module.css";

type OtherName = Schemas["OtherName"];

const REASONS: Record<OtherName["reason"], { label: string; why: string }> = {
  spelling: { label: "Spelling", why: "A producer spelled one of its names this way." },
  symlink: { label: "Symlink", why: "A producer's symlinks facet says that this is the same data." },
  moved: { label: "Former location", why: "A symlink placed the table here before it moved." },
  rename: { label: "Former name", why: "A producer reported that it was renamed." },
  rule: { label: "Alias rule", why: "An administrator's alias rule covers this name." },
  administrator: { label: "Administrator", why: "An administrator merged the two." },
};

export function OtherNames({ dataset }: { dataset: Schemas["DatasetDetail"] }) {
  const mayEdit = useMayEdit();
  if (dataset.name_count === 0) return null;
  return (
    <Section title="Other names" count={dataset.name_count} hint="Each of these leads to this dataset.">
      <List items={dataset.names} total={dataset.name_count} fold={4}>
        {(other) => (
          <>
            <span className={styles.wrapped}>
              {other.name} <span className="muted">in {other.namespace}</span>
            </span>
            <Chip title={REASONS[other.reason].why}>{REASONS[other.reason].label}</Chip>
            {mayEdit && dataset.names.some(({ id }) => id) && <Undo other={other} />}
          </>
        )}
      </List>
    </Section>
  );
}

/** A merge is undone by deleting it, and any other link by a split. A spelling cannot be parted. */
function Undo({ other: { id, name, reason } }: { other: OtherName }) {
  if (!id) return <span className={styles.action} />;
  const [label, page] =
    reason === "administrator" ? ["Undo", `merge/?dataset=${id}`] : ["Split", `split/add/?dataset=${id}`];
  return (
    <a className={styles.action} href={serverUrl(`/admin/identity/${page}`)} aria-label={`${label}: ${name}`}>
      {label}…
    </a>
  );
}
