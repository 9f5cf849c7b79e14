import { SearchX, X, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { routes } from "../../routes";
import { Button, ButtonLink } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { FilterInput } from "../../ui/FilterInput";
import { MiddleTruncate } from "../../ui/MiddleTruncate";
import { Select } from "../../ui/Select";
import { useDataset } from "../datasets/queries";
import { useJob } from "../jobs/queries";
import styles from "./catalog.module.css";
import { useNamespaces } from "./namespaces";

export function NameFilter(props: Omit<ComponentProps<typeof FilterInput>, "className">) {
  return <FilterInput className={styles.search} {...props} />;
}

interface NamespaceProps {
  kind?: "dataset" | "job";
  /** Also offers the hidden namespaces. */
  hidden?: boolean;
  value: string;
  onChange: (namespace: string) => void;
}

export function NamespaceFilter({ kind, hidden = false, value, onChange }: NamespaceProps) {
  const apart = useNamespaces(kind, hidden, true).data ?? [];
  const namespaces = [...(useNamespaces(kind).data ?? []), ...(hidden ? apart : [])];
  // The chosen one is offered even while the list loads, or if it is past the list's end.
  const names = new Set(["", ...namespaces.map((namespace) => namespace.name), value]);
  const options = [...names].map((name) => ({ value: name, label: name || "All namespaces" }));
  return <Select label="Namespace" value={value} onChange={onChange} options={options} />;
}

interface ScopeProps {
  id: string;
  /** How the list relates to it, such as "Read by". */
  relation: string;
  onClear: () => void;
}

/** Shows a filter that came with the link, and takes it off. */
export function JobScope({ id, ...rest }: ScopeProps) {
  return <Scope name={useJob(id).data?.name ?? id} {...rest} />;
}

export function DatasetScope({ id, ...rest }: ScopeProps) {
  return <Scope name={useDataset(id).data?.name ?? id} {...rest} />;
}

export function Scope({ name, relation, onClear }: Omit<ScopeProps, "id"> & { name: string }) {
  return (
    <Button className={styles.scope} onClick={onClear} aria-label={`Remove filter: ${relation} ${name}`}>
      <span className="muted">{relation}</span>
      <MiddleTruncate text={name} />
      <X size={14} aria-hidden />
    </Button>
  );
}

export function NoMatches({ noun, onClear }: { noun: string; onClear: () => void }) {
  return (
    <EmptyState
      icon={SearchX}
      title={`No ${noun} match these filters`}
      action={<Button onClick={onClear}>Clear filters</Button>}
    />
  );
}

export function NothingYet({ icon, noun, children }: { icon: LucideIcon; noun: string; children: string }) {
  return (
    <EmptyState
      icon={icon}
      title={`No ${noun} yet`}
      action={
        <>
          <ButtonLink to={routes.events()}>Check incoming events</ButtonLink>
          <ButtonLink to={routes.import()}>Import files</ButtonLink>
        </>
      }
    >
      {children}
    </EmptyState>
  );
}
