import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['target', 'web-dist', 'web/src/wire.ts', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  typescript.configs.recommended,
  vue.configs['flat/recommended'],
  vue.configs['no-layout-rules'],
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: typescript.parser } } },
  // The type checker knows the globals.
  { rules: { 'no-undef': 'off' } },
  {
    files: ['web/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // Playwright reads a fixture's needs from its first parameter, which must be a pattern even if empty.
  { files: ['tests/**'], rules: { 'no-empty-pattern': 'off' } },
);
