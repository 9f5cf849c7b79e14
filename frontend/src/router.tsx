import type { ComponentType } from "react";
import { createBrowserRouter } from "react-router";
import { DatasetPage } from "./features/datasets/DatasetPage";
import { DatasetsPage } from "./features/datasets/DatasetsPage";
import { EventPage } from "./features/events/EventPage";
import { EventsPage } from "./features/events/EventsPage";
import { HomePage } from "./features/home/HomePage";
import { ImportPage } from "./features/imports/ImportPage";
import { CausePage } from "./features/incidents/CausePage";
import { RerunPage } from "./features/incidents/RerunPage";
import { JobPage } from "./features/jobs/JobPage";
import { JobsPage } from "./features/jobs/JobsPage";
import { PipelinesPage } from "./features/jobs/PipelinesPage";
import { RunPage } from "./features/runs/RunPage";
import { RunsPage } from "./features/runs/RunsPage";
import { SearchPage } from "./features/search/SearchPage";
import { SignInPage } from "./features/session/SignInPage";
import { BASE_PATH } from "./lib/hosting";
import { Crash } from "./shell/Crash";
import { NotFound } from "./shell/NotFound";
import { Shell } from "./shell/Shell";
import { Skeleton } from "./ui/Skeleton";

/** React Flow and the layout engine are loaded only by the pages that draw a graph, and side by side. */
function graphPage(load: () => Promise<{ default: ComponentType }>) {
  return async () => {
    const [page] = await Promise.all([load(), import("./graph/layout/worker")]);
    return { Component: page.default };
  };
}

const PAGES = [
  { path: "/", element: <HomePage /> },
  { path: "/search", element: <SearchPage /> },
  { path: "/graph", lazy: graphPage(() => import("./features/estate/EstatePage")) },
  { path: "/lineage/:kind/:id", lazy: graphPage(() => import("./features/lineage/LineagePage")) },
  { path: "/datasets", element: <DatasetsPage /> },
  { path: "/datasets/:id", element: <DatasetPage /> },
  { path: "/datasets/:id/causes", element: <CausePage /> },
  { path: "/reruns", element: <RerunPage /> },
  { path: "/pipelines", element: <PipelinesPage /> },
  { path: "/pipelines/:id", lazy: graphPage(() => import("./features/pipeline/PipelinePage")) },
  { path: "/dependencies", lazy: graphPage(() => import("./features/dependencies/DependenciesPage")) },
  { path: "/changes", lazy: graphPage(() => import("./features/changes/ChangesPage")) },
  { path: "/pipelines/:id/changes", lazy: graphPage(() => import("./features/changes/PipelineChangesPage")) },
  { path: "/jobs", element: <JobsPage /> },
  { path: "/jobs/:id", element: <JobPage /> },
  { path: "/runs", element: <RunsPage /> },
  { path: "/runs/:id", element: <RunPage /> },
  { path: "/events", element: <EventsPage /> },
  { path: "/events/:digest", element: <EventPage /> },
  { path: "/import", element: <ImportPage /> },
  { path: "*", element: <NotFound /> },
];

export const router = createBrowserRouter(
  [
    { path: "/sign-in", element: <SignInPage />, errorElement: <Crash /> },
    // The inner boundary keeps the top bar when a page fails.
    {
      element: <Shell />,
      errorElement: <Crash />,
      children: [{ errorElement: <Crash />, hydrateFallbackElement: <Skeleton rows={5} />, children: PAGES }],
    },
  ],
  { basename: BASE_PATH },
);
