import { wordSet } from "../../model/collections.ts";
import type { Token } from "../tokens/token.ts";

export const BUILT_IN_TYPES = wordSet(`void bool _Bool char short int long float double signed unsigned auto wchar_t
  size_t ssize_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`);

/** Words that name nothing of the program's. Those that C code may use as names, such as `new`, are left out. */
export const KEYWORDS = BUILT_IN_TYPES.union(wordSet(`break case const continue default do else enum extern for goto if
  inline register restrict return sizeof static struct switch typedef union volatile while alignas _Alignas alignof
  constexpr consteval constinit decltype noexcept nullptr static_assert _Static_assert static_cast const_cast
  dynamic_cast reinterpret_cast thread_local typename mutable true false std defined __attribute__ __declspec __asm__ asm`));

/** Members that the language, the standard library or a test framework calls without the program naming them. */
export const IMPLICIT_MEMBERS = wordSet(`begin end cbegin cend rbegin rend size empty data get swap what lock unlock
  try_lock lock_shared unlock_shared push_back push_front pop_back pop_front emplace_back front back insert allocate
  deallocate construct destroy min max now await_ready await_suspend await_resume await_transform get_return_object
  initial_suspend final_suspend return_value return_void yield_value unhandled_exception serialize MatchAndExplain
  DescribeTo DescribeNegationTo`);

/** Functions that libraries find by the type of an argument. */
export const FOUND_BY_ARGUMENT = wordSet(`begin end size get swap iter_swap iter_move to_string to_json from_json
  PrintTo hash_value format_as serialize save load tag_invoke make_error_code make_error_condition AbslHashValue
  AbslStringify AbslParseFlag AbslUnparseFlag intrusive_ptr_add_ref intrusive_ptr_release qHash`);

export const STARTS_PROGRAMS = wordSet(`system popen _popen execl execlp execle execv execvp execve execvpe posix_spawn
  posix_spawnp CreateProcess CreateProcessA CreateProcessW dlopen LoadLibrary LoadLibraryA LoadLibraryW QProcess`);

/** Whether it is spelled as macros are. */
export function isMacroName(token: Token | undefined): boolean {
  return token?.kind === "word" && /^_*[A-Z][A-Z\d_]+$/.test(token.text);
}

export function isName(token: Token | undefined): token is Token & { kind: "word" } {
  return token?.kind === "word" && !KEYWORDS.has(token.text);
}
