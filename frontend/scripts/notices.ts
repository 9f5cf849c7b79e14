/** Writes the licences of the packages that the explorer ships, which ask to travel with every copy. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const FILE = "THIRD-PARTY-NOTICES.txt";
const RULE = "=".repeat(100);

const INTRODUCTION = `Third-party notices for the Headwater explorer

The files in this folder include parts of the packages below. Each stays under its own licence, whatever Headwater's
is, and its authors give no warranty and accept no liability for it. Their source code is unchanged, and is
available under the same licence at the address given.

ELK (elkjs) is distributed under the Eclipse Public License 2.0. It is compiled from the Eclipse Layout Kernel,
whose source code is available under that licence at https://github.com/eclipse-elk/elk.

Logos are the trademarks of their owners, and only name the platform of a dataset or a job. Those of Apache
projects are under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0.
`;

interface Manifest {
  name: string;
  version: string;
  license: string;
  main?: string;
  repository?: string | { url: string };
}

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function terms(folder: string, { name, main = "index.js" }: Manifest): string {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length > 0) return files.map((file) => read(folder, file).trim()).join("\n\n");
  const heading = /^\/\*[^]*?copyright[^]*?\*\//i.exec(read(folder, main));
  if (!heading) throw new Error(`${name} has no licence file, and no copyright notice in ${main}.`);
  return heading[0];
}

function notice(folder: string): string {
  const manifest = JSON.parse(read(folder, "package.json")) as Manifest;
  const { name, version, license, repository } = manifest;
  const source = (typeof repository === "object" ? repository.url : repository) ?? `npm, ${name}@${version}`;
  return `${RULE}\n${name} ${version}\nLicence: ${license}\nSource: ${source}\n\n${terms(folder, manifest)}\n`;
}

/** Vite's own list does not say where the source is, which ELK's licence requires. */
export function notices(root: string): Plugin {
  return {
    name: "notices",
    generateBundle() {
      const lock = JSON.parse(read(root, "package-lock.json")) as {
        packages: Record<string, { dev?: boolean; devOptional?: boolean }>;
      };
      const folders = Object.entries(lock.packages)
        .filter(([path, { dev, devOptional }]) => path && !dev && !devOptional)
        .map(([path]) => join(root, path))
        .filter((folder) => existsSync(folder));
      this.emitFile({
        type: "asset",
        fileName: FILE,
        source: [INTRODUCTION, ...folders.map(notice)].join("\n"),
      });
    },
  };
}
