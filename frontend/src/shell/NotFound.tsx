import { Compass, Search } from "lucide-react";
import { usePageTitle } from "../lib/pageTitle";
import { routes } from "../routes";
import { Button, ButtonLink } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";
import { useOpenDialog } from "./commands";
import styles from "./Shell.module.css";

/** For an address or an id that leads nowhere. */
export function NotFound({ noun = "page" }: { noun?: string }) {
  const openDialog = useOpenDialog();
  usePageTitle("Not found");
  return (
    <div className={styles.lost}>
      <EmptyState
        icon={Compass}
        title={`There is no such ${noun}`}
        isPageTitle
        action={
          <>
            <Button variant="primary" icon={Search} onClick={() => openDialog("search")}>
              Search by name
            </Button>
            <ButtonLink to={routes.home()}>Go to Home</ButtonLink>
          </>
        }
      >
        The link may be incomplete, or come from another Headwater server.
        {(noun === "run" || noun === "event") && " If it is old, retention may have deleted it."}
      </EmptyState>
    </div>
  );
}
