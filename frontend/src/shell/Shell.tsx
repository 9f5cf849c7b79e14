import { useEffect, useRef, useState } from "react";
import { Navigate, Outlet } from "react-router";
import type { Schemas } from "../api/client";
import { SearchPalette } from "../features/search/SearchPalette";
import { useSession, useSignInPath } from "../features/session/session";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { dialogOfKey, OpenDialogContext, type ShellDialog } from "./commands";
import { useLiveUpdates } from "./liveUpdates";
import styles from "./Shell.module.css";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { TopBar } from "./TopBar";

/** Everything behind the sign-in, unless the server lets anyone read. */
export function Shell() {
  const session = useSession();
  const signInPath = useSignInPath();
  if (!session.data) {
    return (
      <main className={styles.starting}>
        <Loaded query={session}>{() => null}</Loaded>
      </main>
    );
  }
  const { user, anonymous_read } = session.data;
  return user || anonymous_read ? <Frame user={user} /> : <Navigate replace to={signInPath} />;
}

function Frame({ user }: { user: Schemas["SessionUser"] | null }) {
  const [dialog, setDialog] = useState<ShellDialog | null>(null);
  const main = useRef<HTMLElement>(null);
  const close = () => setDialog(null);
  useLiveUpdates();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const wanted = dialogOfKey(event);
      if (!wanted) return;
      event.preventDefault();
      setDialog((current) => (current === wanted ? null : wanted));
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <OpenDialogContext value={setDialog}>
      <div className={styles.shell}>
        <Button className={styles.skip} onClick={() => main.current?.focus()}>
          Skip to content
        </Button>
        <TopBar user={user} />
        <main ref={main} tabIndex={-1} className={styles.main}>
          <Outlet />
        </main>
      </div>
      {dialog === "search" && <SearchPalette onClose={close} />}
      {dialog === "shortcuts" && <ShortcutsDialog onClose={close} />}
    </OpenDialogContext>
  );
}
