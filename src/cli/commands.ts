import type { CommandGroup } from "./command.ts";
import { TOOL_GROUPS } from "./tool_commands/tool_groups.ts";

/** Every command, in the order of the help. A command's modules load only when it runs. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  {
    title: "Planning tests",
    entries: () => [
      {
        name: "test-plan",
        summary: "Say which tests a change needs, why, and how to run them",
        load: async () => (await import("./commands/test_plan_command.ts")).testPlanCommand,
      },
      {
        name: "why",
        summary: "Say why one test is selected, or is not",
        load: async () => (await import("./commands/why_command.ts")).whyCommand,
      },
      {
        name: "watch",
        summary: "Print a new plan whenever the working tree changes",
        load: async () => (await import("./commands/watch_command.ts")).watchCommand,
      },
      {
        name: "validate",
        summary: "Check a manifest, and find its globs that match nothing",
        load: async () => (await import("./commands/validate_command.ts")).validateCommand,
      },
    ],
  },
  {
    title: "Setting up",
    entries: () => [
      {
        name: "init",
        summary: "Print a manifest or a CI workflow that fits this repository",
        load: async () => (await import("./commands/init_command.ts")).initCommand,
      },
      {
        name: "schema",
        summary: "Print the manifest's JSON Schema",
        load: async () => (await import("./commands/schema_command.ts")).schemaCommand,
      },
      {
        name: "completions",
        summary: "Print a completion script for a shell",
        load: async () => (await import("./commands/completions_command.ts")).completionsCommand,
      },
    ],
  },
  {
    title: "Contracts",
    entries: () => [
      {
        name: "nexus",
        aliases: ["plan"],
        summary: "Say whether a change to an API, event or schema breaks anyone, and whom",
        load: async () => (await import("./commands/nexus_command.ts")).nexusCommand,
      },
    ],
  },
  {
    title: "Evidence",
    entries: async () => (await import("./commands/evidence_commands.ts")).EVIDENCE_COMMANDS,
  },
  ...TOOL_GROUPS,
];
