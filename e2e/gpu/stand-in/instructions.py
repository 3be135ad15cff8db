"""What each PTX instruction does, as C. An instruction that is not in TABLE is refused."""

import re

INT, BITS, FLOAT = "[su](?:16|32|64)", "b(?:16|32|64)", "f(?:32|64)"
ANY = f"{INT}|{BITS}|{FLOAT}"
STORED = f"[sub]8|{ANY}"
C_TYPES = {"f32": "float", "f64": "double", "pred": "_Bool", "s128": "__int128", "u128": "unsigned __int128"}
C_TYPES |= {f"{kind}{n}": f"{'' if kind == 's' else 'u'}int{n}_t" for kind in "sub" for n in (8, 16, 32, 64)}


class Refusal(Exception):
    pass


def width(type):
    return int(type[1:])


def doubled(type):
    return f"{type[0]}{2 * width(type)}"


def value(operand, type):
    """An operand that translate.py has resolved, read as `type`. It can be assigned to if it is a register."""
    field = type.replace("b", "u")
    if operand.startswith("!"):
        return f"!{value(operand[1:], type)}"
    if operand.startswith("r_"):
        return f"{operand}.{field}"
    if re.fullmatch("0[dDfF][0-9a-fA-F]{8,16}", operand):
        return f"((Register){{0x{operand[2:]}ull}}).{field}"
    return f"(({C_TYPES[type]})({operand}))"


def elements(operand):
    return re.findall(r"[^{},\s]+", operand)


def formula(text, result=None, sources=()):
    """An instruction `d, a, b, ...`. Each operand has its type `t`, unless `result` or `sources` give another."""

    def emit(d, *operands, t, **_):
        types = [*sources, *[None] * len(operands)]
        read = {name: value(operand, type or t) for name, operand, type in zip("abce", operands, types)}
        bits = 1 if t == "pred" else width(t)
        wide = C_TYPES.get(f"{t[0]}{2 * bits}")
        code = text.format(**read, bits=bits, wide=wide, f="f" if t == "f32" else "")
        return f"{value(d, doubled(t) if result == 'wide' else result or t)} = {code};"

    return emit


def multiply_add_wide(d, a, b, c, t):
    wide = doubled(t)
    return f"{value(d, wide)} = ({C_TYPES[wide]}){value(a, t)} * {value(b, t)} + {value(c, wide)};"


RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
RELATIONS |= {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}


def compare(d, a, b, relation, t, unordered=None):
    a, b = value(a, t), value(b, t)
    has_nan = f"({a} != {a} || {b} != {b})" if t[0] == "f" else "0"
    if relation in ("nan", "num"):
        return f"{value(d, 'pred')} = {'' if relation == 'nan' else '!'}{has_nan};"
    return f"{value(d, 'pred')} = {has_nan} ? {int(bool(unordered))} : {a} {RELATIONS[relation]} {b};"


def assign(d, type, code):
    """Loads and conversions may name a register that is wider than their type, and then extend the value."""
    if type[0] == "f":
        return f"{value(d, type)} = {code};"
    return f"{value(d, 's64')} = ({C_TYPES[type]})({code});"


ROUNDINGS = {"rni": "__builtin_rint", "rzi": "__builtin_trunc", "rmi": "__builtin_floor", "rpi": "__builtin_ceil"}


def convert(d, a, to, t, rounding=None):
    code = f"{ROUNDINGS[rounding]}({value(a, t)})" if rounding else value(a, t)
    if rounding and to[0] != "f":
        least = -(2 ** (width(to) - 1)) if to[0] == "s" else 0
        beyond = least + 2 ** width(to)
        of_nan = 2 ** (width(to) - 1) if t == "f64" or width(to) == 64 else 0
        in_range = f"({C_TYPES[to]})(x < {least}. ? {least}. : x)"
        code = f"({{ double x = {code}; x != x ? {of_nan}ull : x >= {beyond}. ? {beyond - 1}ull : {in_range}; }})"
    return assign(d, to, code)


def move(d, a, t):
    if "{" not in d + a:
        return f"{value(d, t)} = {value(a, t)};"
    parts = elements(d if "{" in d else a)
    size = width(t) // len(parts)
    if "{" in d:
        kept = [(i, part) for i, part in enumerate(parts) if part != "_"]
        return " ".join(f"{value(part, f'u{size}')} = {value(a, t)} >> {i * size};" for i, part in kept)
    packed = " | ".join(f"(uint64_t){value(part, f'u{size}')} << {i * size}" for i, part in enumerate(parts))
    return f"{value(d, t)} = {packed};"


def pointer(address, space, count, t):
    base, offset = re.fullmatch(r"\[(.+?)(?:\+(-?\d+))?\]", address).groups("0")
    where = f"{value(base, 'u32' if re.fullmatch(r'r_r[0-9]+', base) else 'u64')} + (int64_t){offset}"
    if space != "param":
        where = f"device->locate(SPACE_{(space or 'generic').upper()}, {where}, {count * width(t) // 8})"
    return f"{C_TYPES[t]} *p = (void *)({where});"


def load(d, address, space, t):
    reads = [assign(part, t, f"p[{i}]") for i, part in enumerate(elements(d))]
    return f"{{ {pointer(address, space, len(reads), t)} {' '.join(reads)} }}"


def store(address, a, space, t):
    writes = [f"p[{i}] = {value(part, t)};" for i, part in enumerate(elements(a) if "{" in a else [a])]
    return f"{{ {pointer(address, space, len(writes), t)} {' '.join(writes)} }}"


def shuffle(d, *operands, mode):
    d, *valid = d.split("|")
    arguments = ", ".join(value(operand, "u32") for operand in operands)
    flag = value(valid[0], "pred") if valid else "(_Bool){0}"
    return f"{value(d, 'u32')} = device->shuffle(SHUFFLE_{mode.upper()}, {arguments}, &{flag});"


def barrier(number):
    return "device->barrier(__LINE__);"


def extremum(relation, tie):
    """Of a number and NaN it is the number, and -0 is less than 0."""
    return formula(f"{{a}} != {{a}} ? {{b}} : {{b}} {relation} {{a}} || ({{a}} == {{b}} && {tie}) ? {{b}} : {{a}}")


COUNT = (None, "u32", "u32")
FIELD = "({{ uint64_t top = ({wide}){a} >> ({b} < {bits} ? {b} : {bits}) << (64 - {c}); "

# The pattern's named groups are passed to the emitter, after the operands.
TABLE = [
    (f"mov.(?P<t>pred|{ANY})", move),
    (f"ld(?:.volatile)?(?:.(?P<space>param|global|shared|const|local))?(?:.nc)?(?:.v[24])?.(?P<t>{STORED})", load),
    (f"ldu.(?P<space>global)(?:.v[24])?.(?P<t>{STORED})", load),
    (f"st(?:.volatile)?(?:.(?P<space>param|global|shared|local))?(?:.v[24])?.(?P<t>{STORED})", store),
    ("cvta(?:.to)?.(?:global|shared|const|local).(?P<t>u64)", formula("{a}")),
    (f"cvt.(?P<to>[su]8|{INT}).(?P<t>[su]8|{INT})", convert),
    (f"cvt.rn.(?P<to>{FLOAT}).(?P<t>{INT}|f64)", convert),
    ("cvt.(?P<to>f64).(?P<t>f32)", convert),
    (f"cvt.(?P<rounding>r[nzmp]i).(?P<to>{INT}|{FLOAT}).(?P<t>{FLOAT})", convert),
    (f"add(?:.rn)?.(?P<t>{INT}|{FLOAT})", formula("{a} + {b}")),
    (f"sub(?:.rn)?.(?P<t>{INT}|{FLOAT})", formula("{a} - {b}")),
    (f"mul(?:.rn)?.(?P<t>{FLOAT})", formula("{a} * {b}")),
    (f"div.rn.(?P<t>{FLOAT})", formula("{a} / {b}")),
    (f"rcp.rn.(?P<t>{FLOAT})", formula("1 / {a}")),
    (f"fma.rn.(?P<t>{FLOAT})", formula("__builtin_fma{f}({a}, {b}, {c})")),
    (f"sqrt.rn.(?P<t>{FLOAT})", formula("__builtin_sqrt{f}({a})")),
    (f"abs.(?P<t>{FLOAT})", formula("__builtin_fabs{f}({a})")),
    (f"copysign.(?P<t>{FLOAT})", formula("__builtin_copysign{f}({b}, {a})")),
    (f"min.(?P<t>{FLOAT})", extremum("<", "__builtin_signbit({b})")),
    (f"max.(?P<t>{FLOAT})", extremum(">", "__builtin_signbit({a})")),
    (f"neg.(?P<t>{INT}|{FLOAT})", formula("-{a}")),
    (f"abs.(?P<t>{INT})", formula("{a} < 0 ? -{a} : {a}")),
    (f"min.(?P<t>{INT})", formula("{a} < {b} ? {a} : {b}")),
    (f"max.(?P<t>{INT})", formula("{a} > {b} ? {a} : {b}")),
    (f"mul.lo.(?P<t>{INT})", formula("{a} * {b}")),
    (f"mul.hi.(?P<t>{INT})", formula("({wide}){a} * {b} >> {bits}")),
    ("mul.wide.(?P<t>[su](?:16|32))", formula("({wide}){a} * {b}", "wide")),
    (f"mad.lo.(?P<t>{INT})", formula("{a} * {b} + {c}")),
    ("mad.wide.(?P<t>[su](?:16|32))", multiply_add_wide),
    # A device does not stop at a division by zero: it gives some value.
    (f"div.(?P<t>{INT})", formula("{b} ? {a} / {b} : -1")),
    (f"rem.(?P<t>{INT})", formula("{b} ? {a} % {b} : -1")),
    (f"and.(?P<t>pred|{BITS})", formula("{a} & {b}")),
    (f"or.(?P<t>pred|{BITS})", formula("{a} | {b}")),
    (f"xor.(?P<t>pred|{BITS})", formula("{a} ^ {b}")),
    ("not.(?P<t>pred)", formula("!{a}")),
    (f"not.(?P<t>{BITS})", formula("~{a}")),
    (f"shl.(?P<t>{BITS})", formula("{b} < {bits} ? {a} << {b} : 0", sources=COUNT)),
    (f"shr.(?P<t>{INT}|{BITS})", formula("{b} < {bits} ? {a} >> {b} : {a} >> ({bits} - 1) >> 1", sources=COUNT)),
    ("shf.l.wrap.(?P<t>b32)", formula("((uint64_t){b} << 32 | {a}) << {c} % 32 >> 32")),
    ("shf.r.wrap.(?P<t>b32)", formula("((uint64_t){b} << 32 | {a}) >> {c} % 32")),
    ("bfe.(?P<t>u32|u64)", formula(FIELD + "{c} ? top >> (64 - {c}) : 0; }})", sources=COUNT)),
    ("bfe.(?P<t>s32|s64)", formula(FIELD + "{c} ? (int64_t)top >> (64 - {c}) : 0; }})", sources=COUNT)),
    ("clz.(?P<t>b32|b64)", formula("{a} ? __builtin_clzll({a}) - (64 - {bits}) : {bits}", "u32")),
    ("popc.(?P<t>b32|b64)", formula("__builtin_popcountll({a})", "u32")),
    (f"selp.(?P<t>{ANY})", formula("{c} ? {a} : {b}", sources=(None, None, "pred"))),
    (f"setp.(?P<relation>{'|'.join(RELATIONS)}|nan|num)(?P<unordered>u)?.(?P<t>{ANY})", compare),
    ("shfl.sync.(?P<mode>up|down|bfly|idx).b32", shuffle),
    ("bar(?:rier)?.sync", barrier),
    ("bra(?:.uni)?", lambda label: f"goto {label};"),
    ("ret", lambda: "return;"),
    ("trap", lambda: "device->trap();"),
]
PATTERNS = [(re.compile(pattern.replace(".", r"\.")), emit) for pattern, emit in TABLE]


def as_c(opcode, operands):
    for pattern, emit in PATTERNS:
        if match := pattern.fullmatch(opcode):
            return emit(*operands, **match.groupdict())
    raise Refusal(f"unknown instruction {opcode}")
