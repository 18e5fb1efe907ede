import { join } from "node:path";
import { type Contestant, run, succeeds } from "./measure.ts";

/** Those of the tools that answer the same question that are installed, in the checkout or on the PATH. */
export function installedPeers(root: string, editedPath: string, scratch: string): Contestant[] {
  const bin = (name: string) => join(root, "node_modules", ".bin", name);
  const chisel = (command: string) => ["chisel", command, `--storage-dir=${scratch}`];
  const peers: Contestant[] = [];
  if (succeeds([bin("vitest"), "--version"], root)) {
    peers.push({ name: "`vitest list --changed`", argv: [bin("vitest"), "list", "--changed"], maxRuns: 3 });
  }
  if (succeeds([bin("jest"), "--version"], root)) {
    const argv = [bin("jest"), "--findRelatedTests", editedPath, "--listTests"];
    peers.push({ name: "`jest --findRelatedTests --listTests`", argv });
  }
  if (succeeds(["chisel", "--help"])) {
    run(chisel("analyze"), root);
    peers.push({ name: "`chisel diff-impact`", argv: chisel("diff-impact") });
  }
  const domino = ["domino", "affected", "--base", "HEAD"];
  // It fails outside the kinds of workspace that it knows.
  if (succeeds(domino, root)) peers.push({ name: "`domino affected`", argv: domino });
  return peers;
}
