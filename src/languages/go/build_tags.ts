/** Tags that the platform or the toolchain sets, and `-tags` does not. */
const PLATFORMS = `aix android darwin dragonfly freebsd hurd illumos ios js linux netbsd openbsd plan9 solaris wasip1
  windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm`.split(/\s+/);
const AUTOMATIC = new RegExp(`^(${PLATFORMS.join("|")}|unix|cgo|gc|gccgo|race|msan|asan|boringcrypto|\\w+\\..*)$`);
const PLATFORM_FILE = new RegExp(`._(${PLATFORMS.join("|")})(_test)?\\.go$`);

/** One way to satisfy a constraint: the tags that it needs set, and those that it needs unset. */
interface Way {
  readonly set: string[];
  readonly unset: string[];
}

/** More ways than any real constraint has. The rest are dropped, so that a huge one stays cheap. */
const MAX_WAYS = 64;

/** The fewest `-tags` under which a file with this constraint is built on some platform, or none if it never is. */
export function tagsNeeded(constraint: string | undefined): string[] | undefined {
  if (constraint === undefined) return [];
  return waysToSatisfy(constraint)
    .filter(({ set, unset }) => !set.some((tag) => tag === "ignore" || unset.includes(tag)))
    .map(({ set }) => [...new Set(set.filter((tag) => !AUTOMATIC.test(tag)))].sort())
    .sort((a, b) => a.length - b.length)[0];
}

/** Whether a file is built on only some platforms or toolchains. */
export function dependsOnPlatform(path: string, constraint = ""): boolean {
  return PLATFORM_FILE.test(path) || (constraint.match(/[\w.]+/g) ?? []).some((tag) => AUTOMATIC.test(tag));
}

function waysToSatisfy(constraint: string): Way[] {
  const tokens: string[] = (constraint.match(/&&|\|\||[!()]|[\p{L}\p{N}_.]+/gu) ?? []).slice(0, 1000).reverse();
  const take = (token: string) => tokens.at(-1) === token && tokens.pop() !== undefined;
  const both = (left: Way[], right: Way[]) =>
    left.flatMap((a) => right.map((b) => ({ set: [...a.set, ...b.set], unset: [...a.unset, ...b.unset] })));

  // Negation is pushed down to the tags, which swaps the two operators on the way.
  const chain = (operator: "||" | "&&", negated: boolean): Way[] => {
    const operand = () => operator === "||" ? chain("&&", negated) : term(negated);
    let ways = operand();
    while (take(operator)) {
      ways = ((operator === "&&") !== negated ? both(ways, operand()) : [...ways, ...operand()]).slice(0, MAX_WAYS);
    }
    return ways;
  };
  const term = (negated: boolean): Way[] => {
    if (take("!")) return term(!negated);
    if (take("(")) {
      const ways = chain("||", negated);
      take(")");
      return ways;
    }
    const tag = tokens.splice(-1);
    return [negated ? { set: [], unset: tag } : { set: tag, unset: [] }];
  };
  return chain("||", false);
}
