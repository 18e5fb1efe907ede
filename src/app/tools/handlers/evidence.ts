import type { AuditOptions } from "../../evidence/audit_reports.ts";
import type { RecordOptions } from "../../evidence/record_reports.ts";
import type { ReplayOptions } from "../../evidence/replay_commits.ts";
import type { EvidenceContext } from "../../evidence/snapshot_sources.ts";
import type { Handler, ToolContext } from "../tool.ts";
import { warmIndex } from "../warm_index.ts";

function evidenceContext(context: ToolContext): EvidenceContext {
  return { workspace: context.checkout.workspace, index: warmIndex(context), warn: context.warn };
}

export const replayTool: Handler<ReplayOptions> = async (args, context) => {
  const { replayCommits } = await import("../../evidence/replay_commits.ts");
  return replayCommits({
    workspace: context.checkout.workspace,
    warn: context.warn,
    progress: (done, total) => context.progress("replay", done, total),
  }, { ...args, now: context.now });
};

export const recordTool: Handler<RecordOptions> = async (args, context) => {
  const { recordReports } = await import("../../evidence/record_reports.ts");
  return recordReports(evidenceContext(context), { ...args, now: context.now });
};

export const auditTool: Handler<AuditOptions & { known_flaky?: string }> = async (args, context) => {
  const { auditReports } = await import("../../evidence/audit_reports.ts");
  return auditReports(evidenceContext(context), { ...args, knownFlaky: args.known_flaky });
};
