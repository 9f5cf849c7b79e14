/** What the server writes into the page about where and how it is hosted. */

const meta = (name: string) => document.querySelector<HTMLMetaElement>(`meta[name=${name}]`);

/** The path that Headwater is hosted under, with a slash at each end. */
export const BASE_PATH = meta("headwater-base")?.content ?? "/";

export const CSRF_COOKIE = meta("headwater-csrf-cookie")?.content ?? "csrftoken";

/** The content security policy admits only the style elements that carry this. */
export const NONCE = meta("headwater-nonce")?.nonce ?? "";

/** The server also answers outside the base path, since it cannot tell that from a proxy which took it off. */
export function withinBase(path: string, base = BASE_PATH): string {
  if (path.startsWith(base)) return path;
  return `${path}/` === base ? base : base + path.slice(1);
}
