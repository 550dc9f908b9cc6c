// Headless Chromium, and the program that `ONNXLINT` names.

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { type Browser, chromium } from "playwright-core";

export const CHECKOUT = path.resolve(import.meta.dirname, "../..");
export const PROGRAM = process.env.ONNXLINT ?? path.join(CHECKOUT, "build/bin/onnxlint");

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("Chromium is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

export function onnxlint(args: string[], cwd = CHECKOUT): { exitCode: number | null; stdout: string; stderr: string } {
  const { status, stdout, stderr, error } = spawnSync(PROGRAM, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw error;
  return { exitCode: status, stdout, stderr };
}
