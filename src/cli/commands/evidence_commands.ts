import { EVIDENCE_TOOLS } from "../../app/tools/table/evidence_tools.ts";
import type { CommandEntry } from "../command.ts";
import type { Stream } from "../terminal.ts";

type Render = (result: never, stdout: Stream) => string;

/** As with a plan, what is not for a terminal is Markdown: for a job summary, or to paste to the team. */
const RENDERERS: Readonly<Record<string, () => Promise<Render>>> = {
  async replay() {
    const { replayMarkdown, replayText } = await import("../../reports/replay_report.ts");
    return (replay, { isTerminal, paint }) => isTerminal ? replayText(replay, paint) : replayMarkdown(replay);
  },
  async record() {
    const { recordedText } = await import("../../reports/recorded_text.ts");
    return (recorded, { paint }) => recordedText(recorded, paint);
  },
  async audit() {
    const { auditMarkdown, auditText } = await import("../../reports/audit_report.ts");
    return (audit, { isTerminal, paint }) => isTerminal ? auditText(audit, paint) : auditMarkdown(audit);
  },
};

export const EVIDENCE_COMMANDS: readonly CommandEntry[] = EVIDENCE_TOOLS.map((tool) => ({
  name: tool.name,
  summary: tool.summary,
  load: async () => (await import("../tool_commands/tool_command.ts")).toolCommand(tool, await RENDERERS[tool.name]()),
}));
