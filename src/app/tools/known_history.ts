import { HistoryReader, type KnownHistory } from "../history/history_reader.ts";
import { warnOfOtherRoot } from "../insight/indexed_state.ts";
import { ToolFailure } from "./failure_of.ts";
import { isInCheckout } from "./repository_path.ts";
import type { ToolContext } from "./tool.ts";

/** The history of HEAD, or with `auto_update` off, whatever history was read last. */
export async function knownHistory(
  { checkout, progress, warn }: ToolContext,
  { auto_update = true, force, outline }: { auto_update?: boolean; force?: boolean; outline?: boolean },
): Promise<KnownHistory> {
  const reader = checkout.warm(HistoryReader);
  const known = auto_update ? await reader.current(progress, { force, outline }) : reader.stored();
  if (!known) throw ToolFailure.noData();
  if (known.cutShort) warn(`History is cut short: ${known.cutShort}`);
  return known;
}

/** The same for a question about one file, which must be in the checkout or in its past. */
export async function historyOfFile(
  context: ToolContext,
  args: { file_path: string; auto_update: boolean },
): Promise<KnownHistory> {
  const known = await knownHistory(context, args);
  warnOfOtherRoot(context);
  const path = args.file_path;
  if (known.history.knows(path) || await isInCheckout(path, "file", context.checkout.workspace)) return known;
  throw ToolFailure.noSuchPath(path, "file");
}
