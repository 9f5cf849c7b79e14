import type { Schemas } from "../../api/client";
import { Breakable } from "../../graph/Breakable";
import { LongTable } from "../../graph/LongTable";
import { groupBy, indexById } from "../../graph/model/collections";
import { TextButton } from "../../ui/Button";
import { StatusBadge } from "../../ui/Status";
import type { Column } from "../../ui/Table";
import styles from "./pipeline.module.css";
import { datasetLabels, taskId } from "./pipelineGraph";
import type { PipelineView } from "./usePipelineView";

type Task = Schemas["GraphNode"];

function Names({ names, total = names.length }: { names: string[]; total?: number }) {
  const rest = total > names.length ? ` and ${total - names.length} more` : "";
  return (
    <span className={styles.names}>
      <Breakable text={names.join(", ") + rest || "–"} />
    </span>
  );
}

/** The whole pipeline as text: each node with what comes before it. */
export function TaskTable({ pipeline, view }: { pipeline: Schemas["PipelineGraph"]; view: PipelineView }) {
  const arrivals = groupBy(pipeline.transitions, (transition) => transition.to);
  const nodes = indexById(view.nodes);
  const before = (task: Task) =>
    (arrivals.get(task.name) ?? []).map(({ from, enabled, kind }) => {
      const note = enabled ? kind : "disabled";
      return note ? `${from} (${note})` : from;
    });
  const labelOf = datasetLabels(pipeline);
  const ownNames = (datasets: Schemas["DatasetRef"][]) => datasets.map(({ name }) => labelOf(name));
  const columns: Column<Task>[] = [
    {
      header: pipeline.carries_data ? "Transform" : "Task",
      cell: (task) => (
        <TextButton className={styles.task} onClick={() => view.select(nodes.get(taskId(task.name))!)}>
          <Breakable text={task.name} />
        </TextButton>
      ),
    },
    { header: "State", width: 152, cell: (task) => <StatusBadge plain state={task.state} /> },
    {
      header: "Type",
      width: 200,
      hideBelow: 960,
      cell: (task) => <span className="muted">{task.type ?? "–"}</span>,
    },
    {
      header: pipeline.carries_data ? "Takes rows from" : "Runs after",
      cell: (task) => <Names names={before(task)} />,
    },
    {
      header: "Reads",
      hideBelow: 720,
      cell: (task) => <Names names={ownNames(task.inputs)} total={task.input_count} />,
    },
    {
      header: "Writes",
      hideBelow: 720,
      cell: (task) => <Names names={ownNames(task.outputs)} total={task.output_count} />,
    },
  ];
  return (
    <LongTable
      label="Nodes of the pipeline"
      columns={columns}
      rows={pipeline.nodes}
      rowKey={(task) => task.name}
      isSelected={(task) => taskId(task.name) === view.state.sel}
    />
  );
}
