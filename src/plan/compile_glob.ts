import picomatch from "picomatch";

/** A test for one normalised glob. It matches dot files, and `**` crosses folders. */
export function compileGlob(glob: string): (path: string) => boolean {
  // Routers name folders `(shop)`. Outside an extended glob such brackets are part of the name, not a group.
  const escaped = /[?*+@!]\(/.test(glob) ? glob : glob.replace(/\\.|[()|"]/g, (text) => text[1] ? text : `\\${text}`);
  // Without `s`, a line break in a file's name would hide it from `**`.
  const pattern = picomatch.makeRe(escaped, { dot: true, nonegate: true, posix: true, windows: false, flags: "s" });
  return (path) => pattern.test(path);
}
