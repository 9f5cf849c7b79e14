import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

import type { Scene } from "../layout/useScene";
import { toMermaid } from "./mermaid";
import { Picture, pictureSize } from "./Picture";

export type Format = "svg" | "png" | "mmd";

/** Browsers refuse a canvas much larger than this. */
const PNG_LIMITS = { side: 16_000, pixels: 100_000_000 };

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** The picture carries its font, since names were shortened to fit in that one. */
async function fontFace(): Promise<string> {
  const font = await (await fetch(fontUrl)).blob();
  return `@font-face { font-family: Inter; font-weight: 100 900; src: url("${await dataUrl(font)}"); }`;
}

/** Puts the theme's colours in place of their variables, which mean nothing outside the page. */
function resolveColours(svg: SVGElement): void {
  const theme = getComputedStyle(document.documentElement);
  for (const element of [svg, ...svg.querySelectorAll<SVGElement>("*")]) {
    for (const name of ["fill", "stroke", "style"]) {
      const value = element.getAttribute(name);
      const resolved = value?.replace(/var\((--[\w-]+)\)/g, (_, variable: string) =>
        theme.getPropertyValue(variable),
      );
      if (!resolved || resolved === value) continue;
      // The content security policy refuses a style that is set as an attribute.
      if (name === "style") element.style.cssText = resolved;
      else element.setAttribute(name, resolved);
    }
  }
}

async function toSvg(scene: Scene, name: string): Promise<Blob> {
  const css = await fontFace();
  const host = document.createElement("div");
  const root = createRoot(host);
  flushSync(() => root.render(<Picture scene={scene} name={name} css={css} />));
  const svg = host.querySelector("svg")!;
  resolveColours(svg);
  // XML has no way to write a control character.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  root.unmount();
  return new Blob([text], { type: "image/svg+xml" });
}

async function toPng(scene: Scene, name: string): Promise<Blob> {
  const image = new Image();
  image.src = await dataUrl(await toSvg(scene, name));
  await image.decode();
  const { width, height } = pictureSize(scene);
  const scale = Math.min(
    2,
    PNG_LIMITS.side / Math.max(width, height),
    Math.sqrt(PNG_LIMITS.pixels / width / height),
  );
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

const WRITERS: Record<Format, (scene: Scene, name: string) => Blob | Promise<Blob>> = {
  svg: toSvg,
  png: toPng,
  mmd: (scene) => new Blob([toMermaid(scene.graph)], { type: "text/plain" }),
};

export async function download(scene: Scene, name: string, format: Format): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await WRITERS[format](scene, name));
  link.download = `${name.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 100)}.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
