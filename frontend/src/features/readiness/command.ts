import type { Schemas } from "../../api/client";

export type Span = Schemas["Window"]["span"];

/** Pasted as it is, a control character would act on the terminal before the shell saw the quotes. */
function printed(controls: string): string {
  const bytes = [...new TextEncoder().encode(controls)].map((byte) => `\\${byte.toString(8)}`);
  return `'"$(printf '${bytes.join("")}')"'`;
}

/** Quoted for a POSIX shell, where it needs to be. */
function quoted(word: string): string {
  if (/^[\w./:@%+,-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", String.raw`'\''`).replace(/[^\P{Cc}\n]+/gu, printed)}'`;
}

/** It names no date, because a scheduler runs it on every day. */
export function waitCommand(namespace: string, name: string, span: Span): string {
  const options = ["--every 60 --times 60", ...(span === "day" ? [] : [`--window ${span}`])];
  const node = [namespace, name].map(quoted);
  const looksLikeOption = namespace.startsWith("-") || name.startsWith("-");
  return ["headwater wait", ...(looksLikeOption ? [...options, "--", ...node] : [...node, ...options])].join(
    " ",
  );
}
