import { serverUrl, type Schemas } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { List } from "../../ui/List";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Page";
import { DatasetLink } from "../catalog/links";
import { useMayEdit } from "../session/session";
import { useDuplicates } from "./queries";
import styles from "./datasets.module.css";

type Duplicate = Schemas["Duplicate"];

const SIGNS: Record<Duplicate["signs"][number], string> = {
  local: "fits this job's name for it",
  same_name: "same name",
  shorter_name: "same end of name",
  folder: "folder named after the table",
  similar_host: "similar host",
  same_columns: "same columns",
};

function reason({ signs, local_to }: Duplicate): string {
  const words = signs.map((sign) =>
    sign === "local" && local_to ? `a name that only the job ${local_to.name} uses` : SIGNS[sign],
  );
  return words.join(" · ").replace(/^./, (first) => first.toUpperCase());
}

function mergeUrl(id: string, { dataset, is_preferred }: Duplicate): string {
  const [source, target] = is_preferred ? [id, dataset.id] : [dataset.id, id];
  return serverUrl(`/admin/identity/merge/add/?source=${source}&target=${target}`);
}

/** Most datasets have none, so nothing is shown until some are found. */
export function Duplicates({ id }: { id: string }) {
  const query = useDuplicates(id);
  const mayEdit = useMayEdit();
  if (!query.isError && !query.data?.count) return null;
  return (
    <Section
      title="Possibly the same"
      count={query.data && formatNumber(query.data.count) + (query.data.count_capped ? "+" : "")}
      hint={`Nothing joins these to this dataset, so their lineage is apart until ${
        mayEdit ? "you merge them" : "an editor merges them"
      }.`}
    >
      <Loaded query={query} rows={1}>
        {({ results, count }) => (
          <List items={results} total={count} fold={3}>
            {(each) => (
              <>
                <DatasetLink dataset={each.dataset} withNamespace />
                <span className={styles.signs}>{reason(each)}</span>
                {mayEdit && (
                  <a
                    className={styles.action}
                    href={mergeUrl(id, each)}
                    aria-label={`Merge with ${each.dataset.name} in ${each.dataset.namespace}`}
                  >
                    Merge…
                  </a>
                )}
              </>
            )}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
