import { Activity, ArrowRight, Diff, ListFilter, Zap, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import type { RecentItem } from "../../lib/recent";
import { routes } from "../../routes";
import { SECTIONS } from "../../shell/sections";
import { hiddenCount } from "../hiding/lists";
import { HitRow } from "./HitRow";
import { groupCount, hitKey, hitLineageLink, hitLink, KIND_TITLES } from "./hits";
import styles from "./search.module.css";
import type { Completion } from "./syntax";

/** An option either leads somewhere, or changes the query. */
export type Option = { key: string; content: ReactNode; fromSearch?: boolean } & (
  { to: string; lineage?: string } | { query: string }
);

interface Sources {
  text: string;
  results: Schemas["SearchResults"] | undefined;
  recent: RecentItem[];
  completions: Completion[];
}

const PAGES = [
  ...SECTIONS,
  { label: "Races", to: routes.dependencies({ show: "problems" }), icon: Zap },
  { label: "Changes", to: routes.changes(), icon: Diff },
  { label: "Events", to: routes.events(), icon: Activity },
];
const RECENT_SHOWN = 5;

function line(Icon: LucideIcon, label: string, hint?: string) {
  return (
    <span className={styles.hit}>
      <Icon size={16} aria-hidden className="muted" />
      <span className={styles.title}>
        <bdi dir="ltr">{label}</bdi>
      </span>{" "}
      {hint && <span className={styles.within}>{hint}</span>}
    </span>
  );
}

/** What the palette offers, in order. */
export function paletteGroups({
  text,
  results,
  recent,
  completions,
}: Sources): { title: string; options: Option[] }[] {
  const typed = text.trim();
  const filters = {
    title: "Filters",
    options: completions.map(({ label, hint, query }) => ({
      key: `filter ${label}`,
      content: line(ListFilter, label, hint),
      query,
    })),
  };
  const pages = {
    title: "Go to",
    options: PAGES.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase())).map(
      ({ label, to, icon }) => ({ key: `page ${to}`, content: line(icon, label), to }),
    ),
  };
  const viewed = {
    title: "Recently viewed",
    options: recent.slice(0, RECENT_SHOWN).map((item) => ({
      key: `recent ${item.id}`,
      content: <HitRow hit={item} />,
      to: hitLink(item),
      lineage: hitLineageLink(item),
    })),
  };
  const found = (results?.groups ?? []).map((group) => ({
    title:
      KIND_TITLES[group.kind] +
      (group.count > group.results.length ? ` · ${group.results.length} of ${groupCount(group)}` : ""),
    options: group.results.map((hit) => ({
      key: hitKey(hit),
      content: <HitRow hit={hit} text={results?.text} />,
      to: hitLink(hit),
      lineage: hitLineageLink(hit),
      fromSearch: true,
    })),
  }));
  const everything = {
    title: "More",
    options: [
      {
        key: "all",
        content: line(
          ArrowRight,
          `All results for “${typed}”`,
          results?.hidden.count ? hiddenCount(results.hidden) : undefined,
        ),
        to: routes.search({ q: typed }),
        fromSearch: true,
      },
    ],
  };

  // "st" may be the start of a name as well as of "status:", so a filter leads only once it has its colon.
  const inFilter = completions.some(({ hint }) => !hint);
  let groups = [viewed, filters, pages] as { title: string; options: Option[] }[];
  if (typed) groups = inFilter ? [filters, ...found, everything] : [...found, pages, everything, filters];
  return groups.filter((group) => group.options.length);
}
