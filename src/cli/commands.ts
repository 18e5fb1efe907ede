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
