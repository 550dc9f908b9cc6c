// The files that someone drops or picks, by their paths within the drop.

export type Files = Map<string, File>;

async function collect(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    // A folder is listed in batches, of which the last is empty.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const inner of batch) if (!inner.name.startsWith(".")) await collect(inner, files);
  }
}

export function pickedFiles(list: Iterable<File>): Files {
  return new Map([...list].map((file) => [file.name, file]));
}

export async function droppedFiles({ items }: DataTransfer): Promise<Files> {
  // The items are gone after the first wait. One that is not from a disk has no entry.
  const dropped = [...items].flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []);
  const files = pickedFiles(dropped.filter((each) => each instanceof File));
  for (const each of dropped) if (!(each instanceof File)) await collect(each, files);
  return files;
}
