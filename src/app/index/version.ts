/** Names the code that made what is cached. `deno task stamp` writes it, and CI fails while it is out of date. */
export const INDEX_VERSION = "0d5e2aa9c3";
