/** What makes web-dist small, quick to load, and the same on every machine. */
import { readdirSync, readFileSync } from 'node:fs';
import { gzip } from 'pako';
import { build, type Plugin, type Rolldown } from 'vite';

/** KaTeX lists each font in three formats, and every supported browser takes the first. */
export function woff2Only(): Plugin {
  return {
    name: 'woff2-only',
    enforce: 'pre',
    transform: {
      filter: { id: /katex.*\.css/ },
      handler: (css) => css.replace(/,\s*url\([^)]+\.(woff|ttf)\)\s*format\([^)]+\)/g, ''),
    },
  };
}

/** Puts `connect.ts` into index.html itself. The hub allows this one inline script by its hash. */
export function inlineConnection(): Plugin {
  return {
    name: 'inline-connection',
    async transformIndexHtml(html) {
      const { output } = (await build({
        configFile: false,
        logLevel: 'warn',
        build: { write: false, rolldownOptions: { input: 'web/src/connect.ts', output: { format: 'iife' } } },
      })) as Rolldown.RolldownOutput;
      return html.replace('<!-- src/connect.ts -->', () => `<script>${output[0].code.trim()}</script>`);
    },
  };
}

/** The page ships the `dependencies` of package.json, and nothing of its `devDependencies`. */
export function thirdPartyLicences(): Plugin {
  return {
    name: 'third-party-licences',
    generateBundle() {
      const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8')) as { dependencies: object };
      const texts = Object.keys(dependencies).flatMap((name) => {
        const files = readdirSync(`node_modules/${name}`).filter((file) => /licen[cs]e|notice/i.test(file));
        if (files.length === 0) this.error(`${name} has no licence file`);
        return files
          .sort()
          .map(
            (file) => `==== ${name}: ${file} ====\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8').trim()}\n`,
          );
      });
      this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-LICENSES.txt', source: texts.join('\n') });
    },
  };
}

/** The hub serves `NAME.gz` for `NAME`. Node's own zlib gives different bytes on different processors. */
export function gzipAssets(): Plugin {
  return {
    name: 'gzip-assets',
    generateBundle: {
      order: 'post',
      handler(_options, bundle) {
        for (const [name, file] of Object.entries(bundle)) {
          if (!/\.(m?js|css)$/.test(name)) continue;
          const source = gzip(Buffer.from(file.type === 'chunk' ? file.code : file.source), { level: 9, memLevel: 9 });
          delete bundle[name];
          this.emitFile({ type: 'asset', fileName: `${name}.gz`, source });
        }
      },
    },
  };
}
