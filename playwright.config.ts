import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './tests/support/chromium';

export default defineConfig({
  testDir: 'tests',
  testMatch: '**/*.spec.ts',
  // Runs at the same time must not clear each other's output.
  outputDir: `test-results/${(process.env.MARKDOWN_MCP_TEST_RUN ??= String(process.pid))}`,
  globalSetup: './tests/support/setup.ts',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    launchOptions: chromiumOptions(),
    viewport: { width: 1440, height: 900 },
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
  },
});
