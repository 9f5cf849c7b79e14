import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { plural } from "../../lib/format";
import { routes } from "../../routes";
import { Chip } from "../../ui/Chip";
import { List } from "../../ui/List";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Page";
import { DatasetLink } from "../catalog/links";
import { useNeighbours } from "./queries";

const WORDS = {
  upstream: { title: "Fed by", empty: "No lineage reported into this dataset." },
  downstream: { title: "Feeds", empty: "No lineage reported out of this dataset." },
};

function evidenceLabel({ evidence, hops, columns }: Schemas["LineageEdge"]): string {
  if (evidence === "hops") return hops ? plural(hops, "hop") : "Hop path";
  if (evidence === "columns") return columns ? plural(columns, "column") : "Columns";
  return { declared: "Declared", sql: "SQL", sole: "Sole", assumed: "Assumed" }[evidence];
}

/** The datasets one edge away, each with a link to why that edge exists. */
export function Neighbours({ id, direction }: { id: string; direction: "upstream" | "downstream" }) {
  const lineage = useNeighbours(id, direction);
  const neighbours = lineage.data ? neighboursOf(lineage.data, direction) : [];
  const total = lineage.data && neighbours.length + lineage.data.omitted;
  const apart = lineage.data?.hidden_edges ?? 0;
  return (
    <Section
      title={WORDS[direction].title}
      count={total}
      aside={apart > 0 && <span className="muted">{plural(apart, "hidden edge")}</span>}
    >
      <Loaded query={lineage} rows={2}>
        {() => (
          <List
            items={neighbours}
            total={total}
            fold={5}
            empty={apart ? "Only hidden edges lead on from here." : WORDS[direction].empty}
            rest={<Link to={routes.lineage("dataset", id)}>View lineage</Link>}
          >
            {({ dataset, edge }) => (
              <>
                <DatasetLink dataset={dataset} withNamespace />
                <Link to={routes.lineage("dataset", id, { edge: edge.id })} title="Why this edge?">
                  <Chip tone={edge.evidence === "assumed" ? "warning" : "accent"}>{evidenceLabel(edge)}</Chip>
                </Link>
              </>
            )}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function neighboursOf({ focus, nodes, edges }: Schemas["Lineage"], direction: "upstream" | "downstream") {
  const [near, far] =
    direction === "upstream" ? (["target", "source"] as const) : (["source", "target"] as const);
  const datasets = new Map(nodes.filter((node) => node.kind === "dataset").map((node) => [node.id, node]));
  const isAssumed = (edge: Schemas["LineageEdge"]) => Number(edge.evidence === "assumed");
  return edges
    .flatMap((edge) => {
      const dataset = edge[near] === focus.id && datasets.get(edge[far]);
      return dataset ? [{ dataset, edge }] : [];
    })
    .sort((a, b) => isAssumed(a.edge) - isAssumed(b.edge) || a.dataset.name.localeCompare(b.dataset.name));
}
