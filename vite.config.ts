import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';
import { gzipAssets, inlineConnection, thirdPartyLicences, woff2Only } from './web/build-plugins.ts';

export default defineConfig({
  root: 'web',
  plugins: [
    vue({ features: { optionsAPI: false } }),
    woff2Only(),
    inlineConnection(),
    thirdPartyLicences(),
    gzipAssets(),
  ],
  // Mermaid is a few hundred files, of which a diagram loads those it needs.
  worker: { format: 'es', rolldownOptions: { output: { chunkFileNames: 'assets/mermaid/[name]-[hash].js' } } },
  build: {
    outDir: '../web-dist',
    emptyOutDir: true,
    // The first browsers with the CSS Custom Highlight API and light-dark().
    target: ['chrome123', 'firefox140', 'safari17.5'],
    modulePreload: { polyfill: false },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: {
        // Each library is a file of its own, so that a change to the page leaves those files alone.
        codeSplitting: {
          groups: [
            { name: 'vue', test: /node_modules[\\/]@?vue[\\/]/ },
            { name: 'katex', test: /node_modules[\\/]katex[\\/]/ },
            // One file up to the first paint, and one for what every page loads after it.
            { name: 'document', tags: ['$initial'] },
            { name: 'shell', test: /src[\\/]shell[\\/]start\.ts/ },
          ],
        },
      },
    },
  },
});
