import type { CommandGroup } from "./command.ts";

/** Every command, in the order of the help. A command's modules load only when it runs. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  {
    title: "Planning tests",
    entries: () => [],
  },
];
