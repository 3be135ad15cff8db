// Every name is free to use in Mountain Goat. Where a caller's language has taken one, it gets a `_` after it.

/** Matches whole names. Each word of the text is a pattern. */
const anyOf = (patterns: string): RegExp => new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`);

const KEYWORDS = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char(8|16|32)_t class
  co_(await|return|yield) compl concept const const(eval|expr|init) (const|dynamic|reinterpret|static)_cast continue
  contract_assert decltype default delete do double else enum explicit export extern false float for friend goto if
  inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
  requires restrict return short signed sizeof static static_assert struct switch template this thread_local throw true
  try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq`;

/** Those in lower case. The preprocessor itself is asked about a name with a capital. */
const MACROS = `alloca assert assert_perror errno i386 linux math_errhandling offsetof setjmp std(in|out|err) strn?dupa
  unix va_(arg|copy|end|start) hto[bl]e\\d\\d [bl]e\\d\\dtoh is(signaling|subnormal)
  sched_priority pthread_cleanup_\\w+`;

/** What the standard headers declare with a `_` inside, as every PROG_NAME has. */
const LIBC = `(pthread|posix|sched|obstack|cookie|program_invocation|fm(ax|in)imum)_\\w+ u_(char|short|int|long) va_list
  clock_(adjtime|getcpuclockid|getres|[gs]ettime|nanosleep) timer_(create|delete|getoverrun|[gs]ettime)
  timespec_get(res)? (at_quick|quick|on)_exit aligned_alloc secure_getenv open_w?memstream canonicalize_file_name
  fd_(mask|set) (random|drand48)_data arc4random_\\w+ explicit_bzero (sig|str)\\w+_np
  getdate_err (sig)?jmp_buf \\w+_unlocked
  (is[a-z]+|to(w?lower|w?upper|wctrans)|(str|wcs)[a-z0-9]+|wctype|wctrans)_l
  (s?random|rand|[a-z]{1,2}and48|srand48|seed48|lcong48|(init|set)state|(asc|c|gm|local)time|q?[ef]cvt|lgamma\\w*)_r
  (getdate|tmpnam|ptsname|qsort|strtok|strerror|ttyname|getlogin)_r
  (u?int(_least|_fast)?\\d+|u?int(max|ptr)|u_int\\d+|u?_?quad|s?size|ptrdiff|nullptr|max_align|wint|wctype|wctrans)_t
  (l{0,2}div|imaxdiv|float|double|time|timer|clock|clockid|s?useconds|locale|mbstate|error|register|sigset|cpu_set)_t
  (sig_atomic|comparison_fn|mode|key|dev|nlink|blksize|[cd]addr|(fs|[gpu])?id)_t
  (fpos|l?off|ino|(fs)?(blk|fil)cnt)(64)?_t`;

export const TAKEN_IN_C = anyOf(`${KEYWORDS} ${MACROS} ${LIBC}`);
export const TAKEN_IN_CPP = anyOf(`${KEYWORDS} ${MACROS} Matrix Tensor detail`);
export const TAKEN_IN_PYTHON = anyOf(`False None True and as assert async await break class continue def del elif else
  except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield
  _mg_call`);

/** Compilers and Python keep such names for themselves, and a `_` after one may only make another. */
const isImplementations = (name: string): boolean => /^_[_A-Z]/.test(name);

/** Spells the names so that none is taken and no two are the same. */
export function spellings(names: readonly string[], taken: RegExp): string[] {
  const used = new Set(names);
  return names.map((name) => {
    if (!taken.test(name) && !isImplementations(name)) return name;
    let spelling = isImplementations(name) ? `def${name}` : `${name}_`;
    while (used.has(spelling)) spelling += "_";
    used.add(spelling);
    return spelling;
  });
}

/** PROG as the start of a C name, and clear of the header's own names. */
export function cPrefix(program: string): string {
  const word = program.replace(/\W/gu, "_");
  return /^([^a-z]|mg(_|$)|$)/i.test(word) ? `lib${word}` : word;
}

/** The line that opens a function. The headers before ours decide whether a name like `EOF` or `I` is a macro. */
export function unlessMacro(name: string, others: ReadonlySet<string>, opening: (name: string) => string): string {
  if (!/^[A-Z]/.test(name)) return opening(name);
  let other = `${name}_`;
  while (others.has(other)) other += "_";
  return `#ifdef ${name}\n${opening(other)}\n#else\n${opening(name)}\n#endif`;
}
