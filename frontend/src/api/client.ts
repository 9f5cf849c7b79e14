import createClient from "openapi-fetch";
import { BASE_PATH, CSRF_COOKIE } from "../lib/hosting";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** The query parameters of a GET route. */
export type QueryOf<Path extends keyof paths> = paths[Path] extends {
  get: { parameters: { query?: infer Query } };
}
  ? NonNullable<Query>
  : never;

/** The full address of something that the server answers itself, such as `/admin/` or a download. */
export function serverUrl(path: string): string {
  return location.origin + BASE_PATH + path.replace(/^\//, "");
}

/** A request that failed. `status` is 0 if the server never answered. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly field: string | null = null,
  ) {
    super(message);
    this.name = "ApiError";
  }
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

export const api = createClient<paths>({ baseUrl: serverUrl("").slice(0, -1) });

api.use({
  onRequest({ request }) {
    const token = new RegExp(`(?:^|; )${CSRF_COOKIE}=([^;]+)`).exec(document.cookie)?.[1];
    if (token && request.method !== "GET") request.headers.set("X-CSRFToken", token);
    return request;
  },
});

interface Reply<Data> {
  data?: Data;
  error?: unknown;
  response: Response;
}

/** The data of a reply, or an ApiError: `queryFn: ({ signal }) => unwrap(api.GET("/api/status", { signal }))`. */
export async function unwrap<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw cause instanceof TypeError ? new ApiError("The server cannot be reached.", 0) : cause;
  });
  if (response.ok) return data as Data;
  // A proxy in front of the server answers with a page of its own, or with nothing.
  const body: { error?: string; field?: string | null } = typeof error === "object" && error ? error : {};
  throw new ApiError(
    body.error ?? `The server answered with status ${response.status}.`,
    response.status,
    body.field,
  );
}
