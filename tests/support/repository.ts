import { existsSync, linkSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** Samples and real documents that are kept beside the repository, not in it. */
export const SHARED_DATA = resolve(REPOSITORY, '../shared/data');
export const hasSharedData = existsSync(SHARED_DATA);

const EXECUTABLES = ['markdown-mcp', 'markdown-mcp-hub'] as const;
export type Executable = (typeof EXECUTABLES)[number];

/** From the directory that `MARKDOWN_MCP_BIN` names, or else from the debug build. */
export function executable(name: Executable): string {
  const directory = resolve(REPOSITORY, process.env.MARKDOWN_MCP_BIN ?? 'target/debug');
  return join(directory, process.platform === 'win32' ? `${name}.exe` : name);
}

/** Pins the executables for this process and its children, so that a rebuild cannot swap them mid-run. */
export function pinExecutables(): () => void {
  const parent = join(REPOSITORY, 'target/pinned');
  mkdirSync(parent, { recursive: true });
  const pinned = mkdtempSync(join(parent, 'run-'));
  const built = EXECUTABLES.map(executable);
  process.env.MARKDOWN_MCP_BIN = pinned;
  EXECUTABLES.forEach((name, index) => linkSync(built[index]!, executable(name)));
  return () => rmSync(pinned, { recursive: true, force: true });
}
