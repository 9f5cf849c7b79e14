import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";
import { notices } from "./scripts/notices.ts";

// The Host header is passed on unchanged, so that Django's CSRF check sees one origin.
const server = { target: process.env.HEADWATER_URL ?? "http://127.0.0.1:8000", changeOrigin: false };

/** The server sends `x.js.gz` in place of `x.js` to a browser that takes it. */
const gzip: Plugin = {
  name: "gzip",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((each) => /\.(js|css)$/.test(each))) {
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name))));
    }
  },
};

export default defineConfig(({ command }) => ({
  // Relative, so that one build serves under any base path. The server completes the addresses in index.html.
  base: command === "build" ? "./" : "/",
  plugins: [react(), gzip, notices(import.meta.dirname)],
  build: {
    outDir: "../apps/explorer/static/explorer",
    emptyOutDir: true,
    // ELK is one large file, which only the layout worker loads.
    chunkSizeWarningLimit: 2000,
    assetsInlineLimit: 0,
    // Libraries carry directives meant for other compilers, such as "use no memo".
    rolldownOptions: {
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
  },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": server, "/admin": server, "/static": server, "/sign-in/": server },
  },
  // Starting jsdom takes longer than all the tests do, so files share it. The timeout only ends a hang.
  test: { environment: "jsdom", setupFiles: ["src/test/setup.ts"], isolate: false, testTimeout: 60_000 },
}));
