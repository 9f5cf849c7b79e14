/** From the API's pipeline to what the canvas draws. */

import type { Schemas } from "../../api/client";
import { indexById } from "../../graph/model/collections";
import { ancestorsOf, closeGroups, summariseGroups } from "../../graph/model/groups";
import { graphOf, labelLines, lineId } from "../../graph/model/lines";
import { fitNames, ownNamesAmong } from "../../graph/model/names";
import type { Docks, Edge, Graph, GroupNode, JobNode, LineStyle } from "../../graph/model/types";
import { countsCaption } from "../runs/figures";

type Pipeline = Schemas["PipelineGraph"];
type Task = Schemas["GraphNode"];

/** Groups start closed in a pipeline with more nodes than this. */
export const OPEN_UP_TO = 60;

export const INLINED = "Compiled into what reads it";

const DISABLED = "Disabled";

/** Why a node never has a state. */
export const statelessLabel = (node: Task) => (node.inlined ? INLINED : node.enabled ? undefined : DISABLED);

export const groupId = (name: string) => `group:${name}`;

/** A task's id is its name, which keeps links readable, unless that could be taken for a group's id. */
export const taskId = (name: string) => (/^(group|task):/.test(name) ? `task:${name}` : name);

export const nounOf = (pipeline: Pipeline) => (pipeline.carries_data ? "transform" : "task");

/** Airflow starts a task's name with that of its group, which the frame around it already gives. */
function ownName(name: string, group: string | null): string {
  return group && name.startsWith(`${group}.`) ? name.slice(group.length + 1) : name;
}

type Labeller = (name: string) => string;

export const datasetLabels = ({ nodes }: Pipeline): Labeller =>
  ownNamesAmong(nodes.flatMap((node) => [...node.inputs, ...node.outputs].map(({ name }) => name)));

function docksOf(datasets: Schemas["DatasetRef"][], count: number, usual: number, labelOf: Labeller): Docks {
  const docks = datasets.map(({ id, name, namespace }) => ({
    id,
    namespace,
    label: labelOf(name),
    title: name,
  }));
  return { datasets: docks, count, room: usual || count };
}

/** `usual` is the same node in the latest run. Its docks set the room, so that another run moves nothing. */
function taskNode(node: Task, usual: Task, labelOf: Labeller | undefined): JobNode {
  return {
    kind: "job",
    id: taskId(node.name),
    label: ownName(node.label ?? node.name, node.group),
    title: node.name,
    ...(countsCaption(node.metrics) ?? {
      caption: node.enabled ? (node.type ?? undefined) : [DISABLED, node.type].filter(Boolean).join(" · "),
      briefly: [node.enabled ? (node.type?.replace(/Operator$/, "") ?? "") : DISABLED],
    }),
    parent: node.group === null ? undefined : groupId(node.group),
    state: node.state,
    silent: node.silent,
    instances: node.instances || Number(node.copies) || 0,
    attempts: node.attempts,
    tests: node.test_count ? { count: node.test_count, failed: node.failed_test_count } : undefined,
    stateless: statelessLabel(node),
    disabled: !node.enabled,
    endsTraces: Boolean(node.rows?.stops.length),
    opens: node.calls.length > 0,
    ...(labelOf && {
      inputs: docksOf(node.inputs, node.input_count, usual.input_count, labelOf),
      outputs: docksOf(node.outputs, node.output_count, usual.output_count, labelOf),
    }),
  };
}

function groupNode(group: Schemas["GraphGroup"], noun: string): GroupNode {
  return {
    kind: "group",
    id: groupId(group.name),
    label: ownName(group.label ?? group.name, group.parent),
    title: group.name,
    parent: group.parent === null ? undefined : groupId(group.parent),
    open: false,
    noun,
    count: 0,
    states: {},
    members: [],
  };
}

function styleOf({ enabled, kind, carries_data }: Schemas["GraphTransition"]): LineStyle {
  if (!enabled) return "disabled";
  if (kind === "error" || kind === "failure") return "error";
  if (kind === "success") return "success";
  return carries_data ? "data" : "control";
}

export function transitionId(transition: Schemas["GraphTransition"]): string {
  return `hop:${lineId(transition.from, transition.to)}${transition.kind ? `:${transition.kind}` : ""}`;
}

function transitionEdge(transition: Schemas["GraphTransition"]): Edge {
  return {
    id: transitionId(transition),
    source: taskId(transition.from),
    target: taskId(transition.to),
    style: styleOf(transition),
    label: transition.label ?? (transition.enabled && transition.kind === "info" ? "info" : undefined),
  };
}

/** Every node and transition, with all groups closed. */
export function wholePipeline(
  pipeline: Pipeline,
  latest: Pipeline | undefined,
  withDatasets: boolean,
): Graph {
  const usual = new Map(latest?.nodes.map((node) => [node.name, node]));
  const labelOf = withDatasets ? datasetLabels(pipeline) : undefined;
  const nodes = [
    ...pipeline.groups.map((group) => groupNode(group, nounOf(pipeline))),
    ...pipeline.nodes.map((node) => taskNode(node, usual.get(node.name) ?? node, labelOf)),
  ];
  return summariseGroups(graphOf(nodes, pipeline.transitions.map(transitionEdge)));
}

/** Past this many nodes, finding room for each card by comparing it with all others takes too long. */
const AS_DRAWN_UP_TO = 1000;

export const canShowAsDrawn = ({ nodes }: Pipeline) =>
  nodes.length > 1 && nodes.length <= AS_DRAWN_UP_TO && nodes.every((node) => node.position);

/** Puts each node where its author did, and a closed group where the first of its nodes would be. */
export function withSpots(graph: Graph, pipeline: Pipeline): Graph {
  const spots = new Map(pipeline.nodes.map((node) => [taskId(node.name), node.position!]));
  const first = (ids: string[]) =>
    ids.map((id) => spots.get(id)!).sort((a, b) => a.y - b.y || a.x - b.x)[0] ?? { x: 0, y: 0 };
  const nodes = graph.nodes.map((node) => ({
    ...node,
    spot: node.kind === "group" ? first(node.members) : spots.get(node.id),
  }));
  return { ...graph, nodes };
}

/** The names of the groups that must be open for these nodes to show. */
export function groupsAround(graph: Graph, ids: readonly (string | null)[]): string[] {
  const byId = indexById(graph.nodes);
  const nodes = ids.flatMap((id) => byId.get(id ?? "") ?? []);
  return [...new Set(nodes.flatMap((node) => ancestorsOf(node, byId)).map((group) => group.title))];
}

export function withOpenGroups(graph: Graph, names: readonly string[]): Graph {
  const open = new Set(names);
  const nodes = graph.nodes.map((node) =>
    node.kind === "group" && node.count > 0 && open.has(node.title) ? { ...node, open: true } : node,
  );
  return { ...graph, nodes };
}

export function drawPipeline(graph: Graph): Graph {
  return fitNames(labelLines(closeGroups(graph)));
}
