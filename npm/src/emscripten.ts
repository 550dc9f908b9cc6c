// The parts of Emscripten's runtime that this package uses.

export interface FileNode {
  mode: number;
  usedBytes: number;
  contents: Uint8Array | null;
  node_ops: { setattr(node: FileNode, changes: { size?: number }): void };
  stream_ops: { read: Transfer; write: Transfer };
}

export type Transfer = (stream: Stream, heap: Int8Array, at: number, length: number, position: number) => number;

export interface Stream {
  path: string;
  nfd: number;
  tty?: boolean;
  seekable: boolean;
}

export interface FileSystem {
  ErrnoError: new (errno: number) => Error;
  streams: (Stream | null)[];
  read: Transfer;
  write: Transfer;
  chdir(path: string): void;
  close(stream: Stream): void;
  create(path: string): FileNode;
  cwd(): string;
  isDir(mode: number): boolean;
  lookupPath(path: string): { node: FileNode };
  mkdirTree(path: string): void;
  nodePermissions(node: { path: string }, wanted: string): number;
  open(path: string, flags: string | number, mode?: number): Stream;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  readdir(path: string): string[];
  unlink(path: string): void;
}

export interface Runtime {
  FS: FileSystem;
  ENV: Record<string, string | undefined>;
  HEAPU8: Uint8Array;
  jobs: unknown;
  callMain(args: string[]): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
  _onnxlint_do_job(batch: number, index: number): void;
  _onnxlint_keep_last_words(batch: number, overflowed: boolean): void;
}

export interface Settings {
  noFSInit?: boolean;
  printErr?(line: string): void;
  preRun?: ((runtime: Runtime) => void)[];
  instantiateWasm?(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void): void;
}

export type Glue = (settings: Settings) => Promise<Runtime>;
