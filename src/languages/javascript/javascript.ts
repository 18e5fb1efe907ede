import type { Language } from "../language.ts";

export const javascript: Language = {
  name: "javascript",
  dialects: {
    ".js": "js",
    ".mjs": "js",
    ".cjs": "js",
    ".jsx": "js",
    ".ts": "ts",
    ".mts": "ts",
    ".cts": "ts",
    ".tsx": "tsx",
    ".vue": "vue",
    ".svelte": "svelte",
  },
  omittedEndings: [".ts", ".js", "/index.ts", "/index.js"],
  installers: [
    ["pnpm-lock.yaml", "npx --yes pnpm install --frozen-lockfile"],
    ["yarn.lock", "npx --yes corepack yarn install"],
    ["bun.lock", "npx --yes bun install --frozen-lockfile"],
    ["package-lock.json", "npm ci"],
    ["package.json", "npm install"],
  ],
  extractor: async (dialect) => (await import("./extract/extractor_for.ts")).extractorFor(dialect),
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};
