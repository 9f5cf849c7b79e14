import { ArrowDown, CircleQuestionMark, Spline } from "lucide-react";

import type { Schemas } from "../../api/client";
import { Inspector } from "../../graph/inspector/Inspector";
import { groupBy } from "../../graph/model/collections";
import { plural } from "../../lib/format";
import { routes } from "../../routes";
import { Callout } from "../../ui/Callout";
import { Disclosure } from "../../ui/Disclosure";
import { Loaded } from "../../ui/Loaded";
import { Section, Stack } from "../../ui/Page";
import { PlatformIcon } from "../../ui/PlatformIcon";
import { NameLink } from "../catalog/links";
import { EvidenceCard } from "./EvidenceCard";
import styles from "./lineage.module.css";
import { useEdge } from "./queries";
import type { Period } from "./scope";

type Detail = Schemas["EdgeDetail"];

function End({ end }: { end: Schemas["EdgeEnd"] }) {
  const icon = <PlatformIcon platform={end.platform} kind={end.kind} />;
  return (
    <NameLink to={routes.lineage(end.kind, end.id)} icon={icon} name={end.name} detail={end.namespace} />
  );
}

function ByJob({ edge, items }: { edge: Detail; items: Detail["items"] }) {
  return (
    <Stack gap={8}>
      {[...groupBy(items, (item) => item.job?.id ?? item.id)].map(([key, ofJob]) => (
        <EvidenceCard key={key} edge={edge} items={ofJob} />
      ))}
    </Stack>
  );
}

function Explanation({ edge }: { edge: Detail }) {
  const current = edge.applies ? edge.items.filter((item) => item.applies) : edge.items;
  const earlier = edge.items.filter((item) => !current.includes(item));
  const unlisted = edge.item_count - edge.items.length;
  return (
    <>
      <p className={styles.sentence}>{edge.sentence}</p>
      {!edge.applies && (
        <Callout tone="warning">This edge was not open at the time that you are looking at.</Callout>
      )}
      {edge.hidden && <Callout>This edge is hidden, with its job or one of its ends.</Callout>}
      {edge.remedy && <Callout>{edge.remedy}</Callout>}
      <div className={styles.ends}>
        <End end={edge.source} />
        <ArrowDown size={16} role="img" aria-label="feeds" />
        <End end={edge.target} />
      </div>
      <Section title="Evidence" count={current.length}>
        <ByJob edge={edge} items={current} />
      </Section>
      {earlier.length > 0 && (
        <Disclosure summary={`History: ${plural(earlier.length, "other piece")} of evidence`}>
          <ByJob edge={edge} items={earlier} />
        </Disclosure>
      )}
      {edge.hidden_items > 0 && (
        <p className="muted">{`${plural(edge.hidden_items, "piece")} of evidence from hidden jobs not shown.`}</p>
      )}
      {unlisted > 0 && <p className="muted">{`${plural(unlisted, "older piece")} of evidence not shown.`}</p>}
    </>
  );
}

export function EdgeInspector({ id, period, onClose }: { id: string; period: Period; onClose: () => void }) {
  const query = useEdge(id, period);
  const isAssumed = query.data?.evidence === "assumed";
  const Icon = isAssumed ? CircleQuestionMark : Spline;
  return (
    <Inspector
      icon={<Icon size={20} aria-hidden />}
      title="Why this edge?"
      subtitle={query.data && (isAssumed ? "Assumed: it may not be real" : "Exact")}
      onClose={onClose}
    >
      <Loaded query={query} rows={5}>
        {(edge) => <Explanation edge={edge} />}
      </Loaded>
    </Inspector>
  );
}
