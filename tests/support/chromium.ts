import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { BrowserContext, LaunchOptions } from '@playwright/test';

/** Keeps Chromium off the network, and lets it start as root. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export function chromiumPath(): string | undefined {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, 'chromium'));
  return candidates.find((candidate) => existsSync(candidate));
}

export function chromiumOptions(): LaunchOptions {
  return { executablePath: chromiumPath(), args: CHROMIUM_FLAGS, chromiumSandbox: process.getuid?.() !== 0 };
}

/** Serves the page from the build that `MARKDOWN_MCP_WEB` names, if any, which saves relinking the hub. */
export async function overridePageBuild(context: BrowserContext): Promise<void> {
  const build = process.env.MARKDOWN_MCP_WEB;
  if (!build) return;
  // Chromium takes a page that came from no address for a public one.
  await context.grantPermissions(['local-network-access']);
  await context.route(
    ({ pathname }) => pathname === '/' || pathname.startsWith('/assets/'),
    (route) => {
      const { pathname } = new URL(route.request().url());
      const path = join(build, pathname === '/' ? 'index.html' : pathname);
      if (existsSync(path)) return route.fulfill({ path });
      const contentType = path.endsWith('.css') ? 'text/css' : 'text/javascript';
      return route.fulfill({ body: gunzipSync(readFileSync(`${path}.gz`)), contentType });
    },
  );
}
