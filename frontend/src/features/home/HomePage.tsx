import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { Link } from "react-router";
import { activityQuery } from "../../api/activity";
import { api, unwrap, type Schemas } from "../../api/client";
import { plural } from "../../lib/format";
import { usePageTitle } from "../../lib/pageTitle";
import { useRecentItems } from "../../lib/recent";
import { routes } from "../../routes";
import { useOpenDialog } from "../../shell/commands";
import { Key } from "../../ui/Key";
import { List } from "../../ui/List";
import { Loaded } from "../../ui/Loaded";
import { Page, Section, Split, Stack } from "../../ui/Page";
import { NameLink } from "../catalog/links";
import { ChangedRecently } from "../changes/ChangedRecently";
import { Races } from "../dependencies/Races";
import { NoEvents } from "../events/NoEvents";
import { HitIcon } from "../search/HitRow";
import { hitLink } from "../search/hits";
import { EdgeQuality } from "./EdgeQuality";
import { FailedRuns } from "./FailedRuns";
import styles from "./home.module.css";
import { WorkSummary } from "./WorkSummary";

const KINDS = { dataset: "Dataset", pipeline: "Pipeline", job: "Job", run: "Run" };

export function HomePage() {
  const home = useQuery({
    queryKey: ["home"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/home", { signal })),
  });
  const activity = useQuery(activityQuery);
  usePageTitle("Home");
  // An administrator may have entered edges before any event came.
  const isEmpty = activity.data?.last_event_at === null && !home.data?.totals.datasets;
  if (isEmpty) {
    return (
      <Page>
        <NoEvents />
      </Page>
    );
  }
  return (
    <Page>
      <Hero totals={home.data?.totals} />
      <Loaded query={home} rows={6}>
        {(data) => (
          <Stack>
            {/* What needs attention has a row of its own, so that it also comes first in one column. */}
            <Split sideComes="last" side={<Races />}>
              <FailedRuns failures={data.failed_runs} />
            </Split>
            <Split
              sideComes="last"
              side={
                <>
                  <RecentlyViewed />
                  <EdgeQuality home={data} />
                </>
              }
            >
              <ChangedRecently />
              <WorkSummary pipelines={data.totals.pipelines} />
            </Split>
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Hero({ totals }: { totals: Schemas["Totals"] | undefined }) {
  const openDialog = useOpenDialog();
  const count = (number: number, noun: string) => (totals?.estimated ? "~" : "") + plural(number, noun);
  return (
    <div className={styles.hero}>
      <h1>Where does your data come from?</h1>
      <button type="button" className={styles.search} onClick={() => openDialog("search")}>
        <Search size={18} aria-hidden />
        <span>Find a dataset, column, pipeline, job or run</span>
        <Key>/</Key>
      </button>
      <div className={styles.totals}>
        {totals && (
          <>
            <Link to={routes.datasets()}>{count(totals.datasets, "dataset")}</Link>
            <Link to={routes.pipelines()}>{count(totals.pipelines, "pipeline")}</Link>
            <Link to={routes.jobs()}>{count(totals.jobs, "job")}</Link>
            <Link to={routes.runs()}>{count(totals.runs, "run")}</Link>
            {totals.hidden_datasets > 0 && (
              <Link to={routes.datasets({ hidden: 1 })}>
                {plural(totals.hidden_datasets, "hidden dataset")}
              </Link>
            )}
            {totals.hidden_jobs > 0 && (
              <Link to={routes.jobs({ hidden: 1 })}>{plural(totals.hidden_jobs, "hidden job")}</Link>
            )}
          </>
        )}
      </div>
    </div>
  );
}

function RecentlyViewed() {
  return (
    <Section title="Recently viewed">
      <List items={useRecentItems().slice(0, 5)} empty="What you open will be listed here.">
        {(item) => (
          <NameLink
            to={hitLink(item)}
            icon={<HitIcon hit={item} />}
            name={item.name}
            detail={`${KINDS[item.kind]} · ${item.namespace}`}
          />
        )}
      </List>
    </Section>
  );
}
