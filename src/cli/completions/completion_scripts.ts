import { shellWord } from "../../reports/escape.ts";
import type { CommandWords, Flag } from "./vocabulary.ts";

const LIST_REFS = "git for-each-ref --format='%(refname:short)' 2>/dev/null";

/** By shell. A script holds every word, so that completing starts no Deno. */
export const COMPLETION_SCRIPTS: Readonly<Record<string, (commands: readonly CommandWords[]) => string>> = {
  bash,
  zsh,
  fish,
};

function spellings({ name, short }: Flag): string[] {
  return short ? [`--${name}`, `-${short}`] : [`--${name}`];
}

function bash(commands: readonly CommandWords[]): string {
  const cases = commands.map(({ names, flags }) => {
    const values = flags.flatMap((flag) => {
      const words = flag.takes === "ref" ? `$(${LIST_REFS})` : typeof flag.takes === "object" && flag.takes.join(" ");
      return words ? [`${spellings(flag).join("|")}) words="${words}" ;;`] : [];
    });
    return `    ${names.join("|")})
      flags="${flags.map(({ name }) => `--${name}`).join(" ")}"
      case $previous in ${values.join(" ")} esac ;;`;
  });
  return `_impactweave() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} flags="--help --version" words="" word
  case \${COMP_WORDS[1]} in
${cases.join("\n")}
  esac
  if [[ $current == -* ]]; then words=$flags
  elif [[ $COMP_CWORD == 1 ]]; then words="${commands.map(({ names }) => names[0]).join(" ")}"
  fi
  # compgen would expand what a branch's name holds.
  COMPREPLY=()
  for word in $words; do [[ $word == "$current"* ]] && COMPREPLY+=("$(printf %q "$word")"); done
  return 0
}
complete -o default -F _impactweave impactweave
`;
}

function zsh(commands: readonly CommandWords[]): string {
  const specs = (flag: Flag) => {
    const { takes, description } = flag;
    const action = takes === "ref"
      ? "_impactweave_refs"
      : typeof takes === "object"
      ? `(${takes.join(" ")})`
      : "_files";
    const rest = `[${description.replace(/[[\]\\]/g, "\\$&")}]${takes === "nothing" ? "" : `:value:${action}`}`;
    return spellings(flag).map((spelling) => shellWord(`*${spelling}${rest}`));
  };
  const cases = commands.map(({ names, flags }) =>
    `  ${names.join("|")}) _arguments ${flags.flatMap(specs).join(" ")} '*:file:_files' ;;`
  );
  return `#compdef impactweave
_impactweave_refs() { compadd -- \${(f)"$(${LIST_REFS})"}; }
if (( CURRENT == 2 )); then
  local -a subcommands=(${commands.map(({ names, summary }) => shellWord(`${names[0]}:${summary}`)).join(" ")})
  _describe command subcommands
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
${cases.join("\n")}
esac
`;
}

function fish(commands: readonly CommandWords[]): string {
  const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const value = ({ takes }: Flag) => {
    if (takes === "nothing" || takes === "anything") return takes === "nothing" ? "" : " -r";
    return ` -x -a ${quote(takes === "ref" ? `(${LIST_REFS})` : takes.join(" "))}`;
  };
  return commands.flatMap(({ names, summary, flags }) => [
    `-n __fish_use_subcommand -f -a ${names[0]} -d ${quote(summary)}`,
    ...flags.map((flag) =>
      `-n '__fish_seen_subcommand_from ${names.join(" ")}' -l ${flag.name}${flag.short ? ` -s ${flag.short}` : ""}` +
      `${value(flag)} -d ${quote(flag.description)}`
    ),
  ]).map((rest) => `complete -c impactweave ${rest}\n`).join("");
}
