import type { Hash } from "./facts.ts";

/** An incremental 53-bit hash for syntax and keys. It tells versions apart; it is no defence against forgery. */
export class Hasher {
  #low = 0x9e3779b9 | 0;
  #high = 0x7f4a7c15 | 0;

  /** Adds an integer of up to 32 bits. */
  int(value: number): this {
    const low = Math.imul(this.#low ^ value, 0x85ebca6b);
    const high = Math.imul(this.#high ^ value, 0xc2b2ae35);
    this.#low = low ^ (low >>> 15);
    this.#high = ((high << 13) | (high >>> 19)) + low | 0;
    return this;
  }

  /** Adds a string, or the part of it from `start` to `end`. */
  text(text: string, start = 0, end: number = text.length): this {
    for (let at = start; at < end; at++) this.int(text.charCodeAt(at));
    return this.int(~(end - start));
  }

  /** Adds another hash. */
  hash(hash: Hash): this {
    return this.int(hash >>> 0).int(hash / 2 ** 32 >>> 0);
  }

  /** The hash of all that was added. It is never 0, which stands for "nothing". */
  digest(): Hash {
    const low = Math.imul(this.#low ^ (this.#high >>> 16), 0x27d4eb2f);
    const high = Math.imul(this.#high ^ (low >>> 13), 0x165667b1);
    return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0) || 1;
  }
}

export function hashText(text: string): Hash {
  return new Hasher().text(text).digest();
}
