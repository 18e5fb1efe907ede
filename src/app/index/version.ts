/** Names the code that made what is cached. `deno task stamp` writes it, and CI fails while it is out of date. */
export const INDEX_VERSION = "1d321bc22f";
