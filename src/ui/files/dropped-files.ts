async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // A reader hands out about a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

async function filesBelow(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isDirectory) {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.map(filesBelow))).flat();
  }
  const file = await new Promise<File>((resolve, reject) =>
    (entry as FileSystemFileEntry).file(resolve, reject),
  );
  return [[entry.fullPath.slice(1), file]];
}

export function pickedFiles(files: Iterable<File>): Map<string, Blob> {
  return new Map([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** The files and folders of a drop, by path. Call it during the event, while they can be read. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<Map<string, Blob>> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return pickedFiles(files);
  return new Map((await Promise.all(entries.map(filesBelow))).flat());
}
