import type { Schemas } from "../../api/client";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Stack } from "../../ui/Page";
import { Switch } from "../../ui/Switch";
import { useMayEdit } from "../session/session";
import styles from "./dependencies.module.css";
import type { Facts } from "./facts";
import { useSetSwitch } from "./queries";

const SWITCHES = {
  automatic: {
    label: "Automatically resolve dependencies",
    on: "Its missing dependencies count as races, and the readiness gate waits for them.",
    off: "Its missing dependencies do not count as races, and it is always ready.",
  },
  gated: {
    label: "Runs headwater wait first",
    on: "The gate holds it back, so its missing dependencies are not races.",
    off: "Turn this on once it does, since no scheduler reports that.",
  },
};

interface Props {
  field: keyof typeof SWITCHES;
  job: Schemas["SwitchBody"]["job"];
  checked: boolean;
  /** It is a pipeline's, and so its tasks follow it. */
  isDefault: boolean;
}

export function NodeSwitch({ field, job: { namespace, name }, checked, isDefault }: Props) {
  const mayEdit = useMayEdit();
  const change = useSetSwitch();
  const isOn = change.isPending ? Boolean(change.variables[field]) : checked;
  const { label, on, off } = SWITCHES[field];
  return (
    <div>
      <Switch
        label={label}
        checked={isOn}
        disabled={!mayEdit}
        onChange={(value) =>
          change.mutate({ job: { namespace, name }, automatic: null, gated: null, [field]: value })
        }
      />
      <p className={styles.hint}>
        {isOn ? on : off}
        {isDefault && ` It is the default for all tasks of ${name}.`}
        {!mayEdit && " Only an editor can change it."}
      </p>
      {change.error && <ErrorNotice title="This was not saved" error={change.error} />}
    </div>
  );
}

/** The switches of what was asked about. Being gated means nothing to a node that has nothing missing. */
export function Switches({ facts: { subject, reply, dependencies } }: { facts: Facts }) {
  if (!subject) return null;
  const common = { job: subject, isDefault: reply.nodes.some(({ pipeline }) => pipeline?.id === subject.id) };
  const hasMissing = dependencies.some(({ status, reader }) => status === "missing" && reader.selected);
  return (
    <Stack key={subject.id} gap={8}>
      <NodeSwitch {...common} field="automatic" checked={subject.automatic} />
      {subject.automatic && (subject.gated || hasMissing) && (
        <NodeSwitch {...common} field="gated" checked={subject.gated} />
      )}
    </Stack>
  );
}
