/** Paths come from the hub's system, whose separator may not be the browser's. */
const SEPARATOR = /[\\/]/;

export function fileName(path: string): string {
  return path.split(SEPARATOR).findLast(Boolean) ?? path;
}

/** For each path, the folders that tell it from others of the same name. Empty where the name is enough. */
export function distinguishingFolders(paths: string[]): Map<string, string> {
  const twins = new Map<string, string[]>();
  for (const path of paths) twins.set(fileName(path), [...(twins.get(fileName(path)) ?? []), path]);
  return new Map([...twins.values()].flatMap(tellApart));
}

/** Drops the folders that all twins end with, then keeps as few of the last ones as differ. */
function tellApart(twins: string[]): [path: string, folders: string][] {
  if (twins.length === 1) return twins.map((path) => [path, '']);
  const folders = twins.map((path) => path.split(SEPARATOR).slice(0, -1));
  let shortened = '';
  while (folders.every((own) => own.length > 1 && own.at(-1) === folders[0]?.at(-1))) {
    for (const own of folders) own.pop();
    shortened = '/…';
  }
  const longest = Math.max(...folders.map((own) => own.length));
  return twins.map((path, index) => {
    const tail = (own: string[] | undefined, depth: number): string => own?.slice(-depth).join('/') ?? '';
    let depth = 1;
    while (
      depth < longest &&
      folders.some((other, at) => at !== index && tail(other, depth) === tail(folders[index], depth))
    ) {
      depth += 1;
    }
    return [path, (tail(folders[index], depth) || '/') + shortened];
  });
}
