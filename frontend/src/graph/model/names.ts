import { SIZES } from "../layout/sizes";
import { groupBy } from "./collections";
import { fitsIn, shorten, shortenAmong, textWidth } from "./shorten";
import type { Docks, Graph, GraphNode } from "./types";

/** A dataset's own name and what it lies in: `shop.public.orders` is `orders` in `shop.public`. */
export function splitName(name: string): { own: string; within: string } {
  // In a path the dots belong to the file's name.
  const match = name.includes("/") ? /^(.*)\/([^/]+)\/*$/s.exec(name) : /^(.+)\.([^.]+)$/s.exec(name);
  const isFile =
    !name.includes("/") && /\.(csv|tsv|json|jsonl|parquet|avro|orc|xlsx?|txt|xml|gz|zip|v\d+)$/i.test(name);
  return match && !isFile ? { own: match[2]!, within: match[1]! } : { own: name, within: "" };
}

/** Gives each of some datasets its own name, with the schema or folder before it where two would read alike. */
export function ownNamesAmong(names: string[]): (name: string) => string {
  const labels = new Map<string, string>();
  for (const [own, namesakes] of groupBy([...new Set(names)], (name) => splitName(name).own)) {
    const endings = namesakes.map(lastTwoParts);
    const longer = new Set(endings).size === namesakes.length ? endings : namesakes;
    namesakes.forEach((name, index) => labels.set(name, namesakes.length > 1 ? longer[index]! : own));
  }
  return (name) => labels.get(name) ?? splitName(name).own;
}

function lastTwoParts(name: string): string {
  const separator = name.includes("/") ? "/" : ".";
  const { own, within } = splitName(name);
  return within ? [within.split(separator).at(-1), own].join(separator) : name;
}

/** A namespace without its scheme and port, which the platform's icon and the inspector give. */
export function hostOf(namespace: string): string {
  return namespace.replace(/^[\w+.-]+:\/\/(?=.)/, "").replace(/:\d+$/, "");
}

const STEP = /^(run|build|test|seed|snapshot|\d+)$/;

/** A job's own name and what it lies in. A last part such as `run` names nothing, so more is kept with it. */
export function splitJobName(name: string): { own: string; within: string } {
  const parts = name.split(/(?<=[./])(?=.)/);
  const named = parts.findLastIndex((part) => !STEP.test(part.replace(/[./]$/, "")));
  const cut = Math.max(0, named);
  return { own: parts.slice(cut).join(""), within: parts.slice(0, cut).join("").slice(0, -1) };
}

/** What a card's border, padding, icon and status take from its width. */
const CHROME: Record<GraphNode["kind"], number> = { dataset: 80, job: 53, group: 84, more: 80, junction: 0 };
const fontSizeOf = (kind: GraphNode["kind"]) => (kind === "group" ? 15 : 13);
const MARK = 26;
const DOCK_ROOM = 164;
/** A card widens for a long name, in steps so that neighbours still line up. */
const WIDER_BY = [0, 48, 96];

/** It follows from the name alone, so that no run's retries or instances can change the layout. */
function widthOf({ kind, label }: GraphNode): number {
  const needed = textWidth(label, fontSizeOf(kind)) + CHROME[kind] + (kind === "job" ? MARK : 0);
  const widths = WIDER_BY.map((extra) => SIZES[kind].width + extra);
  return widths.find((width) => width >= needed) ?? widths.at(-1)!;
}

function roomOn(node: GraphNode): number {
  const marks =
    node.kind === "job"
      ? [node.opens, node.endsTraces, (node.instances ?? 0) > 1, (node.attempts ?? 0) > 1, node.tests]
      : [];
  const findings = node.kind === "job" ? [node.races, node.inCycle, node.manual] : [];
  return widthOf(node) - CHROME[node.kind] - [...marks, ...findings].filter(Boolean).length * MARK;
}

function fitCaption({ kind, caption, briefly = [] }: GraphNode, room: number): string | undefined {
  if (!caption) return undefined;
  const fits = fitsIn(room, kind === "job" ? 11 : 12);
  const choices = [caption, ...briefly].filter(Boolean);
  return choices.find(fits) ?? shorten(choices.at(-1)!, fits);
}

/** Sizes every card for its name and shortens what still does not fit, keeping similar names distinct. */
export function fitNames(graph: Graph): Graph {
  const sides = graph.nodes.flatMap((node) => (node.kind === "job" ? [node.inputs, node.outputs] : []));
  const dockNames = sides.flatMap((side) => side?.datasets ?? []).map((dock) => dock.label);
  const dockLabels = shortenAmong(dockNames, fitsIn(DOCK_ROOM, 12));
  const fitDocks = (side?: Docks) =>
    side && {
      ...side,
      datasets: side.datasets.map((dock) => ({ ...dock, label: dockLabels.get(dock.label)! })),
    };

  const fitted = new Map<string, GraphNode>();
  for (const nodes of groupBy(graph.nodes, (node) => `${node.kind} ${roomOn(node)}`).values()) {
    const room = roomOn(nodes[0]!);
    const labels = shortenAmong(
      nodes.map((node) => node.label),
      fitsIn(room, fontSizeOf(nodes[0]!.kind)),
    );
    for (const node of nodes) {
      const text = { label: labels.get(node.label)!, caption: fitCaption(node, room) };
      const docked = node.kind === "job" && {
        inputs: fitDocks(node.inputs),
        outputs: fitDocks(node.outputs),
      };
      fitted.set(node.id, { ...node, ...text, ...docked, width: widthOf(node) });
    }
  }
  return { ...graph, nodes: graph.nodes.map((node) => fitted.get(node.id)!) };
}
