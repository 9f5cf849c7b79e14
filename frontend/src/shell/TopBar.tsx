import { BookOpen, CircleUser, Keyboard, LogOut, Monitor, Moon, Search, Settings, Sun } from "lucide-react";
import { Link, NavLink } from "react-router";
import { serverUrl, type Schemas } from "../api/client";
import { useSignInPath, useSignOut } from "../features/session/session";
import { chooseTheme, useTheme } from "../lib/theme";
import { routes } from "../routes";
import { ButtonLink, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/ErrorNotice";
import { Key } from "../ui/Key";
import { Menu, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from "../ui/Menu";
import { useOpenDialog } from "./commands";
import { IngestStatus } from "./IngestStatus";
import { Logo } from "./Logo";
import { SECTIONS } from "./sections";
import styles from "./TopBar.module.css";

const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

export function TopBar({ user }: { user: Schemas["SessionUser"] | null }) {
  const openDialog = useOpenDialog();
  const { choice, theme } = useTheme();
  return (
    <header className={styles.bar}>
      <Link to={routes.home()} className={styles.brand} aria-label="Headwater">
        <Logo />
        <span className={styles.roomy}>Headwater</span>
      </Link>
      <nav aria-label="Main" className={styles.nav}>
        {SECTIONS.map(({ label, to }) => (
          <NavLink key={to} to={to}>
            {label}
          </NavLink>
        ))}
      </nav>
      <button
        type="button"
        className={styles.search}
        aria-label="Search"
        aria-keyshortcuts="/"
        onClick={() => openDialog("search")}
      >
        <Search size={14} aria-hidden />
        <span>Search</span>
        <Key>/</Key>
      </button>
      <IngestStatus />
      <Menu trigger={<IconButton icon={theme === "dark" ? Moon : Sun} label="Theme" />}>
        <MenuChoices value={choice} onChange={chooseTheme} options={THEMES} />
      </Menu>
      {user ? <UserMenu user={user} /> : <SignInLink />}
    </header>
  );
}

function SignInLink() {
  return (
    <ButtonLink to={useSignInPath()} className={styles.signIn}>
      Sign in
    </ButtonLink>
  );
}

function UserMenu({ user }: { user: Schemas["SessionUser"] }) {
  const openDialog = useOpenDialog();
  const signOut = useSignOut();
  return (
    <>
      <Menu trigger={<IconButton icon={CircleUser} label="Account" />}>
        <MenuLabel>
          Signed in as <strong>{user.name}</strong> ({user.role})
        </MenuLabel>
        {user.role !== "viewer" && (
          <MenuItem icon={Settings} href={serverUrl("/admin/")}>
            Admin
          </MenuItem>
        )}
        <MenuItem icon={BookOpen} href={serverUrl("/api/docs")}>
          API docs
        </MenuItem>
        <MenuItem icon={Keyboard} onSelect={() => openDialog("shortcuts")}>
          Keyboard shortcuts
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
          Sign out
        </MenuItem>
      </Menu>
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <ErrorNotice title="Signing out failed" error={signOut.error} onRetry={() => signOut.mutate()} />
        </Dialog>
      )}
    </>
  );
}
