import { plural } from "../../lib/format";
import { Callout } from "../../ui/Callout";
import { Facets } from "../../ui/Facets";
import { Loaded } from "../../ui/Loaded";
import { Section, Stack } from "../../ui/Page";
import { useRunFacets } from "./queries";

const ROLES = { read: "Input", write: "Output", drop: "Dropped" };

export function RunFacets({ id }: { id: string }) {
  return (
    <Loaded query={useRunFacets(id)}>
      {({ facets, datasets, omitted, expired }) => (
        <Stack>
          {expired > 0 && (
            <Callout>Retention has deleted {plural(expired, "facet")} with this run’s raw events.</Callout>
          )}
          {omitted > expired && (
            <Callout>
              {plural(omitted - expired, "facet")} could not be shown here. The raw events that are still kept
              hold everything that was sent.
            </Callout>
          )}
          {(omitted === 0 || Object.keys(facets).length > 0) && <Facets facets={facets} />}
          {datasets.map(({ dataset, role, facets }) => (
            <Section key={dataset.id + role} title={`${ROLES[role]} ${dataset.name}`}>
              <Facets facets={facets} />
            </Section>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
