import { useState } from "react";
import { serverUrl } from "../../api/client";
import { CodeBlock } from "../../ui/CodeBlock";
import { Stack } from "../../ui/Page";
import { Tabs } from "../../ui/Tabs";
import { useIsAdministrator } from "../session/session";
import styles from "./events.module.css";
import { airflowSettings, sampleRequest, sparkSettings } from "./snippets";

const ORIGIN = serverUrl("").slice(0, -1);

export function SendingEvents() {
  const isAdmin = useIsAdministrator();
  const [producer, setProducer] = useState("curl");
  const [sample] = useState(() => sampleRequest(ORIGIN, new Date()));
  const tab = (value: string, label: string, hint: string, code: string) => ({
    value,
    label,
    content: (
      <Stack gap={8}>
        <p className="muted">{hint}</p>
        <CodeBlock code={code} label={label} wrap />
      </Stack>
    ),
  });
  return (
    <div className={styles.sending}>
      <Stack gap={8}>
        <p>
          Point any OpenLineage producer at this address. It needs an ingest token: <code>headwater up</code>{" "}
          prints one, and{" "}
          {isAdmin ? (
            <a href={serverUrl("/admin/accounts/token/")}>the admin makes more</a>
          ) : (
            "an administrator can make more"
          )}
          .
        </p>
        <CodeBlock code={`${ORIGIN}/api/v1/lineage`} label="ingest URL" wrap />
      </Stack>
      <Tabs
        label="Producer"
        value={producer}
        onChange={setProducer}
        tabs={[
          tab(
            "curl",
            "Sample request",
            "With the token in HEADWATER_TOKEN, this makes two datasets and an edge.",
            sample,
          ),
          tab("airflow", "Airflow", "Wherever the scheduler and the workers run.", airflowSettings(ORIGIN)),
          tab(
            "spark",
            "Spark",
            "In spark-defaults.conf, with the openlineage-spark package installed.",
            sparkSettings(ORIGIN),
          ),
          tab(
            "files",
            "Files",
            "With the token in HEADWATER_TOKEN, this sends events that were saved to files.",
            `HEADWATER_URL=${ORIGIN} headwater import events/`,
          ),
        ]}
      />
    </div>
  );
}
