#!/usr/bin/env node
// `npx onnxlint`: the program on the machine's own files and streams.
// It is compiled to CommonJS, which Node.js starts sooner: see tsconfig.command.json.

import { accessSync, closeSync, constants, fstatSync, fsyncSync, openSync, read, statSync, writeSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { FileSystem, Glue, Runtime, Transfer } from "./emscripten.js";
import { instantiate } from "./program.js";

// Emscripten's numbers.
const denied = 2;
const tryAgain = 6;
const inputOutputError = 29;
const brokenPipe = 64;
const withoutWaiting = 0o4000;

const newestTriedV8 = 14;

const trouble = 2;
const endedByBrokenPipe = 128 + 13;

/** Node hands its children pipes that do not block, and Emscripten cannot wait for one. */
function blocking(transfer: Transfer): Transfer {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  return (...args) => {
    for (;;) {
      try {
        return transfer(...args);
      } catch (error) {
        const { errno } = error as { errno?: number };
        if (errno === brokenPipe) process.exit(endedByBrokenPipe);
        if (errno !== tryAgain) throw error;
        Atomics.wait(pause, 0, 0, 1);
      }
    }
  };
}

function failureOf(work: () => void, errno: number): number {
  try {
    work();
    return 0;
  } catch {
    return errno;
  }
}

function isTerminal(file: number): boolean {
  return fstatSync(file).isCharacterDevice() && (require("node:tty") as typeof import("node:tty")).isatty(file);
}

/** A run is short and needs little of the module, so most validating and optimizing would be wasted. */
function tuneCompiler(): void {
  // One that lacks a flag would complain on standard error.
  if (Number.parseInt(process.versions.v8) > newestTriedV8) return;
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  setFlagsFromString("--wasm-lazy-validation --wasm-tiering-budget=2000000000");
}

/** One read on another thread. `readFile` would wait for this thread after each piece. */
function readModule(): Promise<Uint8Array<ArrayBuffer>> {
  const file = openSync(join(__dirname, "../lib/onnxlint.wasm"), "r");
  return new Promise((resolve, reject) =>
    read(file, Buffer.allocUnsafeSlow(fstatSync(file).size), (error, size, bytes) => {
      closeSync(file);
      if (error) reject(error);
      else resolve(bytes.subarray(0, size));
    }),
  );
}

/** Makes up for what Emscripten only pretends to ask of the system. */
function connect(FS: FileSystem): void {
  FS.read = blocking(FS.read);
  FS.write = blocking(FS.write);
  FS.streams.forEach((stream, number) => {
    if (stream) Object.defineProperty(stream, "tty", { get: () => isTerminal(number), enumerable: true });
  });
  FS.nodePermissions = ({ path }, wanted) =>
    wanted.includes("w") ? failureOf(() => accessSync(path, constants.W_OK), denied) : 0;
  const open = FS.open;
  FS.open = (path, flags, mode) => {
    // Emscripten would wait for a writer. The program refuses any file that is not regular, so another will do.
    const isIdlePipe =
      Number(flags) & withoutWaiting && failureOf(() => accessSync(path), 1) === 0 && statSync(path).isFIFO();
    const stream = open(isIdlePipe ? devNull : path, flags, mode);
    const status = fstatSync(stream.nfd);
    stream.seekable = status.isFile() || status.isDirectory();
    return stream;
  };
}

/** The program knows only POSIX paths. Windows takes those too, as paths on the current drive. */
function withoutDrive(text: string): string {
  const drive = /^[a-z]:/i.exec(process.cwd())?.[0];
  const slashed = text.replaceAll("\\", "/");
  return drive ? slashed.replace(new RegExp(`(^|=)${drive}/`, "i"), "$1/") : slashed;
}

async function main(): Promise<never> {
  const bytes = readModule();
  const glue: Glue = require("./host-glue.js");
  const asPosix = process.platform === "win32" ? withoutDrive : (text: string) => text;
  tuneCompiler();
  // The glue needs only a clock, for which Node.js would load all of its measuring.
  Object.defineProperty(globalThis, "performance", { value: { now: () => process.uptime() * 1000 } });
  const code = new WebAssembly.Module(await bytes);
  const variables = { ...process.env, TMPDIR: asPosix(tmpdir()) };
  const runtime: Runtime = await instantiate(
    glue,
    code,
    { preRun: [({ ENV }) => Object.assign(ENV, variables)] },
    // A fixed model must be on the disk before it takes the place of the old one.
    { fd_sync: (file: number) => failureOf(() => fsyncSync(runtime.FS.streams[file]?.nfd ?? -1), inputOutputError) },
  );
  connect(runtime.FS);
  runtime.FS.cwd = () => asPosix(process.cwd());
  process.exit(runtime.callMain(process.argv.slice(2).map(asPosix)));
}

// Node's own exit codes, 0 and 1, would pass for verdicts.
process.exitCode = trouble;
main().catch((error: Error) => {
  writeSync(2, `onnxlint: error: ${error.message}\n`);
  process.exit();
});
