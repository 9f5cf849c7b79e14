import type { FormEvent } from "react";
import { Link, Navigate, useSearchParams } from "react-router";
import { serverUrl } from "../../api/client";
import { usePageTitle } from "../../lib/pageTitle";
import { Logo } from "../../shell/Logo";
import { Button, ButtonAnchor } from "../../ui/Button";
import { Callout } from "../../ui/Callout";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Loaded } from "../../ui/Loaded";
import { TextInput } from "../../ui/TextInput";
import { returnPath, useSession, useSignIn } from "./session";
import styles from "./SignInPage.module.css";

/** Why the provider's way in failed, by the code that the server puts in the address. */
const PROVIDER_PROBLEMS = new Map([
  ["unavailable", "The sign-in provider cannot be reached. Try again shortly, or sign in with a password."],
  ["denied", "The sign-in was cancelled, or the provider refused it."],
  ["stale", "That sign-in took too long, or began in another browser. Try again."],
  ["no_role", "You are in none of the groups that may use Headwater. Ask an administrator for access."],
  ["inactive", "Your user has been deactivated. Ask an administrator for access."],
  [
    "failed",
    "The provider's answer could not be used. An administrator can find the cause in the server's log.",
  ],
]);

export function SignInPage() {
  const [query] = useSearchParams();
  const session = useSession();
  usePageTitle("Sign in");
  const next = returnPath(query.get("next"));
  const problem = PROVIDER_PROBLEMS.get(query.get("provider") ?? "");
  if (session.data?.user) return <Navigate replace to={next} />;
  return (
    <main className={styles.page}>
      <Logo size={40} />
      <h1>Sign in to Headwater</h1>
      <div className={styles.card}>
        {query.get("link") === "expired" && (
          <Callout tone="warning">
            That sign-in link has expired. Sign in with a password, or start <code>headwater up</code> again
            for a new link.
          </Callout>
        )}
        {problem && <ErrorNotice title="You were not signed in" error={problem} />}
        {/* The form waits for the session, whose reply sets the CSRF cookie. */}
        <Loaded query={session}>
          {({ provider }) => (
            <>
              {provider && (
                <>
                  <ButtonAnchor
                    variant="primary"
                    className={styles.provider}
                    href={serverUrl(`/sign-in/oidc?${new URLSearchParams({ next })}`)}
                  >
                    Sign in with {provider}
                  </ButtonAnchor>
                  <p className={styles.or}>or with a password</p>
                </>
              )}
              <Form isOnlyWay={!provider} />
            </>
          )}
        </Loaded>
      </div>
      {session.data?.anonymous_read && <Link to={next}>Look around without signing in</Link>}
      {!session.data?.provider && (
        <p className={styles.hint}>
          Running Headwater yourself? <code>headwater up</code> prints a link that signs you in.
        </p>
      )}
    </main>
  );
}

function Form({ isOnlyWay }: { isOnlyWay: boolean }) {
  const signIn = useSignIn();
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (signIn.isPending) return;
    const form = new FormData(event.currentTarget);
    signIn.mutate({ username: String(form.get("username")), password: String(form.get("password")) });
  }
  return (
    <form onSubmit={submit}>
      {signIn.error && <ErrorNotice title="You were not signed in" error={signIn.error} />}
      <label>
        Username
        <TextInput
          name="username"
          autoComplete="username"
          autoCapitalize="none"
          required
          // eslint-disable-next-line jsx-a11y/no-autofocus -- the form is then all that the page holds
          autoFocus={isOnlyWay}
        />
      </label>
      <label>
        Password
        <TextInput name="password" type="password" autoComplete="current-password" required />
      </label>
      <Button type="submit" variant={isOnlyWay ? "primary" : "default"}>
        {signIn.isPending ? "Signing in…" : "Sign in"}
      </Button>
    </form>
  );
}
