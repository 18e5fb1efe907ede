/** Names the code that made what is cached. `deno task stamp` writes it, and a test fails while it is out of date. */
export const INDEX_VERSION = "0";
