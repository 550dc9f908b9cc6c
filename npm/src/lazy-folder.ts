import type { FileNode, FileSystem } from "./emscripten.js";

/** A file whose bytes lie elsewhere. What `read` returns need last only until any file is read again. */
export interface LazyFile {
  path: string;
  size: number;
  read(offset: number, length: number): Uint8Array;
}

export const largestPiece = 1 << 20;
const smallestPiece = 1 << 16;
const inputOutputError = 29;

/** A folder in Emscripten's memory whose files are fetched piece by piece, as the program reads them. */
export class LazyFolder {
  /** Why a file could not be read. The program only learns that it could not. */
  failure: Error | undefined;
  readonly #fs: FileSystem;
  readonly #root: string;
  readonly #unchanged = new Set<FileNode>();
  #piece: { file: LazyFile; offset: number; bytes: Uint8Array } | undefined;

  constructor(fs: FileSystem, root: string, files: LazyFile[]) {
    this.#fs = fs;
    this.#root = root;
    fs.mkdirTree(root);
    for (const file of files) this.#add(file);
  }

  /** The files that the program has made or changed, by path. */
  *written(folder = ""): Generator<[string, Uint8Array<ArrayBuffer>]> {
    for (const name of this.#fs.readdir(`${this.#root}/${folder}`)) {
      if (name === "." || name === "..") continue;
      const path = `${this.#root}/${folder}${name}`;
      const { node } = this.#fs.lookupPath(path);
      if (this.#fs.isDir(node.mode)) yield* this.written(`${folder}${name}/`);
      else if (!this.#unchanged.has(node)) yield [folder + name, this.#fs.readFile(path)];
    }
  }

  #add(file: LazyFile): void {
    const path = `${this.#root}/${file.path}`;
    this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    const node = this.#fs.create(path);
    const { node_ops: ordinaryNode, stream_ops: ordinaryStream } = node;
    node.usedBytes = file.size;
    this.#unchanged.add(node);
    const makeOrdinary = (length: number) => {
      if (!this.#unchanged.delete(node)) return;
      node.contents = new Uint8Array(length);
      node.usedBytes = this.#copy(file, 0, node.contents);
    };
    node.node_ops = {
      ...ordinaryNode,
      setattr: (_, changes) => {
        if (changes.size !== undefined) makeOrdinary(changes.size);
        ordinaryNode.setattr(node, changes);
      },
    };
    node.stream_ops = {
      ...ordinaryStream,
      read: (stream, heap, at, length, position) =>
        this.#unchanged.has(node)
          ? this.#copy(file, position, new Uint8Array(heap.buffer, at, length))
          : ordinaryStream.read(stream, heap, at, length, position),
      write: (...args) => {
        makeOrdinary(file.size);
        return ordinaryStream.write(...args);
      },
    };
  }

  #copy(file: LazyFile, start: number, into: Uint8Array): number {
    const total = Math.max(0, Math.min(into.length, file.size - start));
    for (let done = 0; done < total;) {
      const bytes = this.#bytesAt(file, start + done, total - done).subarray(0, total - done);
      into.set(bytes, done);
      done += bytes.length;
    }
    return total;
  }

  #bytesAt(file: LazyFile, offset: number, wanted: number): Uint8Array {
    const last = this.#piece;
    if (last?.file === file && offset >= last.offset && offset < last.offset + last.bytes.length) {
      return last.bytes.subarray(offset - last.offset);
    }
    // Each fetch is slow, but short reads are the loader's jumps over weights that it may never need.
    const length = Math.min(wanted < smallestPiece ? smallestPiece : largestPiece, file.size - offset);
    try {
      const bytes = file.read(offset, length);
      if (bytes.length < length) throw new Error("it shrank while it was being read");
      this.#piece = { file, offset, bytes };
      return bytes;
    } catch (error) {
      this.#piece = undefined;
      this.failure ??= new Error(`cannot read \`${file.path}\`: ${(error as Error).message}`);
      throw new this.#fs.ErrnoError(inputOutputError);
    }
  }
}
