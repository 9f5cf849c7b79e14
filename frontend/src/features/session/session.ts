import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useLocation } from "react-router";
import { api, serverUrl, unwrap } from "../../api/client";
import { SESSION_KEY } from "../../api/queryClient";
import { forgetRecentItems } from "../../lib/recent";
import { routes } from "../../routes";

export function useSession() {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: ({ signal }) => unwrap(api.GET("/api/session", { signal })),
    staleTime: Infinity,
    // The printed link opens another tab, and this one should then carry on.
    refetchOnWindowFocus: (query) => (query.state.data?.user ? false : "always"),
  });
}

/** Whether to offer what changes things. The server decides, whatever is offered. */
export function useMayEdit(): boolean {
  const role = useSession().data?.user?.role;
  return role === "editor" || role === "administrator";
}

export function useIsAdministrator(): boolean {
  return useSession().data?.user?.role === "administrator";
}

/** The sign-in screen, which then leads back to the present page. */
export function useSignInPath(): string {
  const { pathname, search } = useLocation();
  const wanted = pathname + search;
  return routes.signIn({ next: wanted === "/" ? null : wanted });
}

export function useSignIn() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: { username: string; password: string }) => unwrap(api.POST("/api/session", { body })),
    onSuccess(session) {
      // Anything cached is from before the last session ended, and includes the 401 that ended it.
      client.removeQueries({ predicate: (query) => query.queryKey[0] !== SESSION_KEY[0] });
      client.setQueryData(SESSION_KEY, session);
    },
  });
}

export function useSignOut() {
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/session")),
    onSuccess() {
      forgetRecentItems();
      // A fresh page, so that nothing of this user's stays in memory.
      location.assign(serverUrl(routes.signIn()));
    },
  });
}

/** Where to go after signing in. Only a path of the explorer will do, since anyone can craft the link. */
export function returnPath(next: string | null): string {
  return next && /^\/(?![/\\]|sign-in)[^\t\r\n]*$/.test(next) ? next : routes.home();
}
