import { type Ecosystem, namesMatching } from "../ecosystem.ts";

const isRunner = namesMatching(`
  vitest vitest-* @vitest/* jest jest-* *-jest */jest */jest-* @jest/* mocha mocha-* ava tap jasmine jasmine-* uvu
  karma karma-* playwright playwright-* @playwright/* cypress jsdom happy-dom c8 nyc @edge-runtime/vm */vitest-*
`);

const isBuildTool = namesMatching(`
  typescript ts-node tsx tsconfig-paths jiti vite vite-* */vite */vite-* @vitejs/* unplugin unplugin-* esbuild esbuild-*
  rollup rollup-* @rollup/* rolldown webpack webpack-* @babel/core @babel/register @babel/preset-* @babel/plugin-*
  babel-* @swc/* @swc-node/* sass less postcss tsup @tsconfig/* @angular/compiler* @sveltejs/* prisma patch-package
`);

/** Compilers add imports of these to files that have none: for JSX, components, decorators and helpers. */
const isInjected = namesMatching("react preact solid-js vue svelte tslib core-js @babel/runtime* regenerator-runtime");

const isLintRule = namesMatching(
  "eslint-* */eslint-* @eslint/* typescript-eslint @typescript-eslint/* @stylistic/* stylelint-*",
);

// Formatters are left out: code generators start them, and so do their tests.
const isChecker = namesMatching(
  "eslint oxlint stylelint husky lint-staged lefthook simple-git-hooks @commitlint/* knip publint cspell markdownlint*",
);

export const npm: Ecosystem = {
  language: "javascript",
  normalise: (name) => name,
  importsOf: (name, imported) => imported.has(name) ? [name] : [],
  alsoLoadedAs: (name, imported) =>
    isLintRule(name) ? ["eslint", "stylelint"].filter((host) => imported.has(host)) : [],
  isTool: (name) =>
    !isLintRule(name) && !isTypesOnly(name) && (isRunner(name) || isBuildTool(name) || isInjected(name)),
  isIdle: (name) => isLintRule(name) || isChecker(name),
  isTypesOnly,
};

export function isTypesOnly(name: string): boolean {
  return name.startsWith("@types/");
}

/** For lockfiles that record no peers: any package may take a common one, or one that is part of its own name. */
export function mayTakeAsPeer(dependent: string, name: string): boolean {
  return isCommonPeer(name) || `-${dependent.replace(/[@/]/g, "-")}-`.includes(`-${name}-`);
}

const isCommonPeer = namesMatching(`
  react-dom react-native next graphql rxjs zod express fastify koa hono mongoose mongodb pg mysql mysql2 sqlite3 redis
  ioredis knex typeorm sequelize ajv axios moment dayjs date-fns luxon redux mobx immer three chai sinon ws jquery d3
  reflect-metadata class-validator class-transformer styled-components @emotion/* @angular/* @nestjs/* @opentelemetry/api
  @testing-library/dom
`);
