// The least that any planner in Deno must do: ask git for its status and its file list.

await Promise.all(
  [["status", "--porcelain=v2", "-z"], ["ls-files", "--stage", "-z"]].map((args) =>
    new Deno.Command("git", { args: ["--no-optional-locks", ...args], clearEnv: true }).output()
  ),
);
