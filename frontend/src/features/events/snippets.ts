/** What to paste into a producer. `origin` is the server's address without a final slash. */

export function sampleRequest(origin: string, now: Date): string {
  return `curl ${origin}/api/v1/lineage \\
  -H "Authorization: Bearer $HEADWATER_TOKEN" \\
  -H "Content-Type: application/json" \\
  -d '{
    "eventType": "COMPLETE",
    "eventTime": "${now.toISOString().replace(/\.\d+/, "")}",
    "run": {"runId": "${randomUuid()}"},
    "job": {"namespace": "example", "name": "load_orders"},
    "inputs": [{"namespace": "postgres://db:5432", "name": "shop.raw.orders"}],
    "outputs": [{"namespace": "postgres://db:5432", "name": "shop.mart.orders"}]
  }'`;
}

const hasPath = (origin: string) => new URL(origin).pathname !== "/";

export function airflowSettings(origin: string): string {
  // The Python client resolves its endpoint against this, which would replace a last segment with no slash.
  const url = hasPath(origin) ? `${origin}/` : origin;
  const transport = { type: "http", url, auth: { type: "api_key", apiKey: "YOUR_TOKEN" } };
  return `pip install apache-airflow-providers-openlineage
export AIRFLOW__OPENLINEAGE__TRANSPORT='${JSON.stringify(transport)}'`;
}

export function sparkSettings(origin: string): string {
  // The Java client adds its endpoint only to an address with no path.
  const url = hasPath(origin) ? `${origin}/api/v1/lineage` : origin;
  return `spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener
spark.openlineage.transport.type=http
spark.openlineage.transport.url=${url}
spark.openlineage.transport.auth.type=api_key
spark.openlineage.transport.auth.apiKey=YOUR_TOKEN`;
}

/** crypto.randomUUID does not exist over plain HTTP. */
function randomUuid(): string {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    Math.floor(Math.random() * 16).toString(16),
  );
}
