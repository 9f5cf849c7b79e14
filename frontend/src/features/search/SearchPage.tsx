import { useQuery } from "@tanstack/react-query";
import { EyeOff, Search, SearchX } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { usePageTitle } from "../../lib/pageTitle";
import { param, useUrlState } from "../../lib/urlState";
import { routes } from "../../routes";
import { ButtonLink } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { FilterInput } from "../../ui/FilterInput";
import { List } from "../../ui/List";
import { Loaded } from "../../ui/Loaded";
import { Card, Page, PageHeader, Row, Section, Stack } from "../../ui/Page";
import { Select } from "../../ui/Select";
import { ProgressBar } from "../../ui/Skeleton";
import { statusLook } from "../../ui/Status";
import { Switch } from "../../ui/Switch";
import { NamespaceFilter } from "../catalog/filters";
import { minorCount } from "../catalog/MinorSwitch";
import { STATES } from "../runs/timing";
import { hiddenCount } from "../hiding/lists";
import { HitRow } from "./HitRow";
import { groupCount, hitLink, KIND_TITLES, KINDS, searchQuery } from "./hits";
import styles from "./search.module.css";
import { filterValue, withFilter, type FilterKey } from "./syntax";
import { useCompletions } from "./useCompletions";

const VIEW = { q: param.text(), hidden: param.flag() };
const PER_KIND = 200;

const KIND_OPTIONS = [
  { value: "", label: "Any kind" },
  ...KINDS.map((value) => ({ value, label: KIND_TITLES[value] })),
];
const STATE_OPTIONS = [
  { value: "", label: "Any status" },
  ...STATES.map((value) => ({ value, label: statusLook(value).label })),
];

export function SearchPage() {
  const [{ q, hidden }, setView] = useUrlState(VIEW);
  const search = useQuery(searchQuery(q, PER_KIND, hidden));
  const apart = q.trim() ? search.data?.hidden : undefined;
  const complete = useCompletions();
  usePageTitle(q.trim() ? `Search for ${q}` : "Search");
  // The controls write the same filters that can be typed.
  const control = (key: FilterKey) => ({
    value: filterValue(q, key),
    onChange: (value: string) => setView({ q: withFilter(q, key, value) }),
  });
  return (
    <Page>
      <ProgressBar active={search.isPlaceholderData && search.isFetching} />
      <PageHeader title="Search" />
      <Row>
        <FilterInput
          className={styles.query}
          label="Search by name or run id"
          value={q}
          suggest={complete}
          onChange={(q) => setView({ q })}
        />
        <Select label="Kind" options={KIND_OPTIONS} {...control("kind")} />
        <Select label="Status" options={STATE_OPTIONS} {...control("status")} />
        <NamespaceFilter hidden={hidden} {...control("ns")} />
        {(hidden || Boolean(apart?.count)) && (
          <Switch
            label={`Show the ${apart?.count ? hiddenCount(apart) : "hidden"}`}
            checked={hidden}
            onChange={(hidden) => setView({ hidden })}
          />
        )}
      </Row>
      {q.trim() ? (
        <Loaded query={search} rows={6}>
          {(results) => <Results results={results} q={q} />}
        </Loaded>
      ) : (
        <Card>
          <EmptyState icon={Search} title="Search by any part of a name">
            Datasets, columns, pipelines and jobs are found by name, and runs by id. Narrow a search with{" "}
            <code>kind:</code>, <code>ns:</code> and <code>status:</code>.
          </EmptyState>
        </Card>
      )}
    </Page>
  );
}

function Results({ results: { groups, text, hidden }, q }: { results: Schemas["SearchResults"]; q: string }) {
  if (!groups.length && hidden.count > 0) {
    return (
      <Card>
        <EmptyState
          icon={EyeOff}
          title="Only hidden things match this search"
          action={<ButtonLink to={routes.search({ q, hidden: 1 })}>Show them</ButtonLink>}
        />
      </Card>
    );
  }
  if (!groups.length) {
    return (
      <Card>
        <EmptyState
          icon={SearchX}
          title="Nothing matches this search"
          action={<ButtonLink to={routes.events()}>Check incoming events</ButtonLink>}
        >
          Try a shorter part of the name, or fewer filters. If it should be here, its events may not have
          arrived.
        </EmptyState>
      </Card>
    );
  }
  return (
    <Stack>
      {groups.map((group) => (
        <Section
          key={group.kind}
          title={KIND_TITLES[group.kind]}
          count={groupCount(group)}
          aside={
            group.minor?.shown === false && (
              <Link to={routes.search({ q: `${q} kind:${group.kind} kind:minor` })}>
                Include {minorCount(group.minor, group.kind)}
              </Link>
            )
          }
        >
          <List
            items={group.results}
            total={group.count}
            fold={groups.length > 1 ? 8 : 50}
            rest={<span className="muted">Add a word or a filter to reach them</span>}
          >
            {(hit) => (
              <Link to={hitLink(hit)} className={styles.link}>
                <HitRow hit={hit} text={text} />
              </Link>
            )}
          </List>
        </Section>
      ))}
    </Stack>
  );
}
