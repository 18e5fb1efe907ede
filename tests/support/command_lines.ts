/** Each command as `folder: words`. */
export function lines(commands: readonly { cwd: string; argv: readonly string[] }[]): string[] {
  return commands.map(({ cwd, argv }) => `${cwd}: ${argv.join(" ")}`);
}
