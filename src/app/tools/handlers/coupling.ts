import { coChangePartners, couplingThreshold } from "../../../insight/history/co_change.ts";
import { coChangeCoupling, importCoupling } from "../../../insight/risk.ts";
import { checkScope, CodeView, type ViewOptions } from "../../insight/code_view.ts";
import type { Handler } from "../tool.ts";

export const coupling: Handler<ViewOptions & { file_path: string; min_count?: number }> = async (args, context) => {
  const { file_path, min_count } = args;
  const view = await CodeView.open(context, args);
  const { history } = view.known;
  if (!history.knows(file_path)) checkScope(view.graph, args);
  const partners = coChangePartners(history, file_path, min_count ?? couplingThreshold(history.length));
  const neighbours = view.imports.partnersOf(file_path);
  const [cochange_coupling, import_coupling] = [coChangeCoupling(partners.length), importCoupling(neighbours.length)];
  return {
    co_change_partners: partners.map(({ path, commits, lastCommit }) => {
      const [file_a, file_b] = [file_path, path].sort();
      return { file_a, file_b, co_commit_count: commits, last_co_commit: history.commit(lastCommit).date };
    }),
    import_partners: neighbours.map((file) => ({ file })),
    co_change_breadth: partners.length,
    import_breadth: neighbours.length,
    cochange_coupling,
    import_coupling,
    effective_coupling: Math.max(cochange_coupling, import_coupling),
  };
};
