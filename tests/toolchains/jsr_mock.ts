import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { run } from "../../scripts/ship/project.ts";

/** Enough of JSR, on loopback, for `deno publish` to upload one version into `folder` and for `deno run` to fetch it. */
export function serveJsr(folder: string, version: string): Deno.HttpServer<Deno.NetAddr> {
  const files = join(folder, "files");
  const manifest = () =>
    Object.fromEntries(
      readdirSync(files, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).map((entry) => {
        const path = join(entry.parentPath, entry.name);
        const bytes = Deno.readFileSync(path);
        const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
        return [`/${relative(files, path)}`, { size: bytes.length, checksum }];
      }),
    );
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = decodeURIComponent(new URL(request.url).pathname);
    if (request.method === "POST") {
      Deno.writeFileSync(join(folder, "package.tgz"), await request.bytes());
      Deno.mkdirSync(files);
      run("tar", ["-xzf", "package.tgz", "-C", files], { cwd: folder });
      return Response.json({ id: "1", status: "success", error: null });
    }
    if (path.startsWith("/api/")) return Response.json({}, { status: path.includes("/versions/") ? 404 : 200 });
    if (path.endsWith("/meta.json")) return Response.json({ versions: { [version]: {} } });
    if (path.endsWith("_meta.json")) return Response.json({ exports: { ".": "./mod.ts" }, manifest: manifest() });
    return new Response(Deno.readFileSync(join(files, path.split(`/${version}/`)[1])));
  });
}
