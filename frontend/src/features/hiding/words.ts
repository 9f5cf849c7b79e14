import { plural } from "../../lib/format";

export const stoppedAt = (edges: number) => `Stops at ${plural(edges, "edge")} of hidden jobs or datasets`;

export const leftOut = (count: number) =>
  `${plural(count, "hidden task or dataset", "hidden tasks or datasets")} left out`;
