import { QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, type Schemas } from "./client";

export const SESSION_KEY = ["session"];

const isTransient = (error: Error) =>
  error instanceof ApiError && (error.status === 0 || error.status >= 502);

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      // With no user, the shell goes to the sign-in page and comes back afterwards.
      if (error instanceof ApiError && error.status === 401)
        queryClient.setQueryData<Schemas["Session"]>(
          SESSION_KEY,
          (session) => session && { ...session, user: null, anonymous_read: false },
        );
    },
  }),
  defaultOptions: {
    queries: {
      // The shell invalidates queries when the server's revision changes, so they need not age quickly.
      staleTime: 60_000,
      refetchOnWindowFocus: false,
      // The server may be on this machine, where the browser's idea of being offline says nothing.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && isTransient(error),
    },
    mutations: { networkMode: "always" },
  },
});
