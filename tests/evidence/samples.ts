import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { readReport } from "../../src/evidence/read_report.ts";
import { Repo } from "../support/repo.ts";

const FIXTURES = new URL("../../fixtures/evidence/", import.meta.url);

/** A report that a real tool wrote for the sample projects, on a machine that had them in /builds/shop. */
export function sampleReport(name: string): Uint8Array {
  return Deno.readFileSync(new URL(`reports/${name}`, FIXTURES));
}

/** The files of the sample projects in these folders. */
export function sampleFiles(...folders: string[]): Record<string, string> {
  return Object.fromEntries(
    folders.flatMap((folder) =>
      [...Deno.readDirSync(new URL(`shop/${folder}`, FIXTURES))].flatMap(({ name, isDirectory }) => {
        const path = `${folder}/${name}`;
        return isDirectory
          ? Object.entries(sampleFiles(path))
          : [[path, Deno.readTextFileSync(new URL(`shop/${path}`, FIXTURES))]];
      })
    ),
  );
}

/** Reads reports from memory, in pieces small enough to cut through lines and characters. */
export async function openReader() {
  const repo = Repo.create();
  const workspace = await openWorkspace({ repo: repo.root });
  async function* pieces(bytes: Uint8Array) {
    for (let at = 0; at < bytes.length; at += 997) yield bytes.subarray(at, at + 997);
  }
  return {
    read: (content: Uint8Array | string) =>
      readReport(
        pieces(typeof content === "string" ? new TextEncoder().encode(content) : content),
        (bytes, use) => workspace.store.withDatabaseCopy(bytes, use),
      ),
    [Symbol.dispose]() {
      workspace.close();
      repo[Symbol.dispose]();
    },
  };
}
