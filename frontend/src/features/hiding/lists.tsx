import type { Schemas } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { Switch } from "../../ui/Switch";
import { HiddenBanner } from "./HiddenBanner";
import { HideButton } from "./HideButton";
import { useHiddenCount, useNamespaceHiding, type Listing } from "./queries";

export const hiddenCount = ({ count, capped }: Schemas["HiddenCount"]) =>
  `${formatNumber(count)}${capped ? "+" : ""} hidden`;

interface SwitchProps {
  path: Listing;
  filter: { hidden?: boolean };
  /** Where the filter is not the route's own parameters. */
  query?: () => object;
  onChange: (hidden: boolean) => void;
}

/** Says how many rows a list leaves out because they are hidden, and shows those instead. */
export function HiddenSwitch({ path, filter, query, onChange }: SwitchProps) {
  const { hidden: checked = false, ...rest } = filter;
  const count = useHiddenCount(path, rest, query);
  if (!checked && !count?.count) return null;
  const label = count?.count ? `Show the ${hiddenCount(count)}` : "Show the hidden";
  return <Switch label={label} checked={checked} onChange={onChange} />;
}

interface NamespaceProps {
  kind: "dataset" | "job";
  /** Empty where the list is of all namespaces. */
  namespace: string;
}

export function HideNamespace({ kind, namespace }: NamespaceProps) {
  if (useNamespaceHiding(kind, namespace).data !== null) return null;
  const subject = { kind: `${kind}_namespace`, namespace } as const;
  return <HideButton kind={subject.kind} name={namespace} subject={subject} />;
}

export function NamespaceBanner({ kind, namespace }: NamespaceProps) {
  return <HiddenBanner noun="namespace" hiding={useNamespaceHiding(kind, namespace).data} />;
}
