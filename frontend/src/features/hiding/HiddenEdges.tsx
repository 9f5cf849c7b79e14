import { Notice } from "../../graph/GraphView";
import { stoppedAt } from "./words";

/** Says that a walk met something that somebody hid. */
export function HiddenEdges({ count }: { count: number }) {
  return count > 0 && <Notice>{stoppedAt(count)}</Notice>;
}
