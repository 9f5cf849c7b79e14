import { ListTree, Stethoscope, Waypoints } from "lucide-react";
import { useParams } from "react-router";
import type { Schemas } from "../../api/client";
import { usePageTitle } from "../../lib/pageTitle";
import { useRecordVisit } from "../../lib/recent";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { DetailPage } from "../../shell/DetailPage";
import { ButtonLink } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Facets } from "../../ui/Facets";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { Pair, PageHeader, Stack } from "../../ui/Page";
import { PlatformIcon } from "../../ui/PlatformIcon";
import { SegmentedControl } from "../../ui/SegmentedControl";
import { Tabs } from "../../ui/Tabs";
import { RunList } from "../runs/RunList";
import { HiddenBanner } from "../hiding/HiddenBanner";
import { HideButton } from "../hiding/HideButton";
import { DatasetOverview } from "./DatasetOverview";
import { Neighbours } from "./Neighbours";
import { useDataset } from "./queries";
import { SchemaChanges } from "./SchemaChanges";
import { SchemaTable } from "./SchemaTable";

const VIEW = {
  tab: param.choice("overview", "columns", "changes", "runs", "facets"),
  col: param.text(),
  role: param.choice("all", "write", "read"),
};
const ROLES = [
  { value: "all", label: "All" },
  { value: "write", label: "Writes" },
  { value: "read", label: "Reads" },
] as const;

export function DatasetPage() {
  const { id = "" } = useParams();
  return (
    <DetailPage
      noun="dataset"
      query={useDataset(id)}
      section={{ label: "Datasets", to: routes.datasets() }}
      crumbs={({ namespace, name }) => [
        { label: namespace, to: routes.datasets({ ns: namespace }) },
        { label: name },
      ]}
    >
      {(dataset) => <Dataset dataset={dataset} />}
    </DetailPage>
  );
}

function Dataset({ dataset }: { dataset: Schemas["DatasetDetail"] }) {
  const [{ tab, col, role }, setView] = useUrlState(VIEW);
  const { id, name, namespace } = dataset;
  usePageTitle(name);
  useRecordVisit({ kind: "dataset", id, name, namespace });

  const overview = (
    <DatasetOverview dataset={dataset}>
      <Pair>
        <Neighbours id={id} direction="upstream" />
        <Neighbours id={id} direction="downstream" />
      </Pair>
    </DatasetOverview>
  );
  const runs = (
    <Stack gap={12}>
      <div>
        <SegmentedControl
          label="Runs to show"
          value={role}
          onChange={(role) => setView({ role })}
          options={ROLES}
        />
      </div>
      <RunList dataset={id} role={role === "all" ? undefined : role} />
    </Stack>
  );
  return (
    <>
      <PageHeader
        icon={<PlatformIcon platform={dataset.platform} size={22} />}
        title={name}
        badges={<CopyButton text={name} label="Copy name" />}
        subtitle={<MiddleTruncate text={`Dataset · ${namespace}`} />}
        actions={
          <>
            {!dataset.hiding && <HideButton kind="dataset" name={name} subject={{ id }} />}
            <ButtonLink to={routes.causes(id)} icon={Stethoscope}>
              Why is this wrong or late?
            </ButtonLink>
            <ButtonLink to={routes.impact("dataset", id)} icon={ListTree}>
              What this affects
            </ButtonLink>
            <ButtonLink to={routes.lineage("dataset", id)} icon={Waypoints} variant="primary">
              View lineage
            </ButtonLink>
          </>
        }
      />
      <HiddenBanner noun="dataset" id={id} hiding={dataset.hiding} />
      <Tabs
        label="Dataset"
        value={tab}
        onChange={(tab) => setView({ tab })}
        tabs={[
          { value: "overview", label: "Overview", content: overview },
          {
            value: "columns",
            label: "Columns",
            count: dataset.schema?.columns.length,
            content: <SchemaTable dataset={dataset} filter={col} onFilter={(col) => setView({ col })} />,
          },
          {
            value: "changes",
            label: "Schema changes",
            count: dataset.schema ? dataset.schema_change_count : undefined,
            content: <SchemaChanges id={id} />,
          },
          { value: "runs", label: "Runs", content: runs },
          {
            value: "facets",
            label: "Facets",
            count: Object.keys(dataset.facets).length,
            content: <Facets facets={dataset.facets} />,
          },
        ]}
      />
    </>
  );
}
