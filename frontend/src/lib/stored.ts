import { useMemo, useSyncExternalStore } from "react";
import { BASE_PATH } from "./hosting";

/** Preferences in local storage. Where the browser forbids that, they last as long as the page. */

// Servers under different paths of one host share the storage.
const PREFIX = `headwater${BASE_PATH.slice(0, -1)}.`;
const listeners = new Set<() => void>();
const unsaved = new Map<string, string>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  window.addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener("storage", listener);
  };
}

function readText(key: string): string | null {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

function parse(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

export const readStored = (key: string): unknown => parse(readText(key));

export function writeStored(key: string, value: unknown) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(PREFIX + key, text);
  } catch {
    unsaved.set(key, text);
  }
  for (const listener of listeners) listener();
}

/** Null when unset. Another version may have written the value, so check its shape. */
export function useStored(key: string): unknown {
  const text = useSyncExternalStore(subscribe, () => readText(key));
  return useMemo(() => parse(text), [text]);
}
