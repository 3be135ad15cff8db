"""translate.py LIBRARY: turns the PTX on standard input into C, and builds that as a shared library."""

import math
import os
import re
import subprocess
import sys

from instructions import Refusal, as_c, value, width

MOST_THREADS, MOST_SHARED_BYTES, MOST_PARAMETER_BYTES = 1024, 48 * 1024, 4096
NAME = r"[A-Za-z_$%][\w$]*"
SPECIAL = re.compile(r"%(?:n?(?:tid|ctaid)\.[xyz]|laneid)")
LINKAGE = r"(?:\.(?:visible|weak)\s+)?"
HEADER = re.compile(r"\s*\.version \d+\.\d+\s+\.target sm_\d+(?:, debug)?\s+\.address_size 64")
FUNCTION = re.compile(
    rf"\s*{LINKAGE}\.(?P<kind>entry|func)\s*(?:\((?P<results>[^)]*)\))?\s*(?P<name>{NAME})\s*"
    r"\((?P<parameters>[^)]*)\)(?P<hints>[^{;]*)(?P<end>[{;])"
)
DECLARATION = re.compile(
    rf"\s*{LINKAGE}\.(?P<space>global|const|shared|local|param)\s+(?:\.align \d+\s+)?\.(?P<type>[subf]\d+)\s+"
    rf"(?P<name>{NAME})(?:\[(?P<count>\d+)\])?(?:\s*=\s*\{{?(?P<values>[^;}}]*)\}}?)?\s*(?:;|$)"
)
STATEMENT = re.compile(rf"\s*(?:(?P<brace>[{{}}])|(?P<label>{NAME}):|(?P<text>[^;]+);)")
CALL = re.compile(rf"call(?:\.uni)?\s+(?:\((?P<results>[^)]*)\),)?\s*(?P<name>{NAME}),\s*\((?P<arguments>[^)]*)\)")
INSTRUCTION = re.compile(r"(?:@(?P<guard>\S+)\s+)?(?P<opcode>[a-z][\w.]*)(?P<operands>.*)", re.S)


def size_of(declaration):
    return width(declaration["type"]) // 8 * int(declaration["count"] or 1)


def parse(pattern, text):
    match = pattern.fullmatch(text)
    if not match:
        raise Refusal(f"cannot read '{' '.join(text.split())[:80]}'")
    return match


def listed(text):
    return [item.strip() for item in (text or "").split(",") if item.strip()]


class Module:
    def __init__(self, ptx):
        self.text = re.sub(r"//.*|^\s*\.(?:loc|file)\s.*", "", ptx, flags=re.M).rstrip()
        self.position = 0
        self.lines = ['#include "kernel.h"', "static const Device *device;"]
        self.variables = []
        self.names = {}  # what each PTX name in scope is in C
        self.mentions = {}  # the names in each function
        self.kernels = {}  # the most threads that each takes
        if not self.take(HEADER):
            raise Refusal("expected .version, .target and .address_size 64")
        while self.position < len(self.text):
            if function := self.take(FUNCTION):
                self.add_function(function)
            elif variable := self.take(DECLARATION):
                self.declare(variable)
            else:
                raise Refusal(f"cannot read '{self.text[self.position :].strip().splitlines()[0]}'")

    def take(self, pattern):
        match = pattern.match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match

    def declare(self, declaration):
        name, type = declaration["name"], declaration["type"]
        if declaration["space"] in ("local", "param"):
            self.lines.append(f"_Alignas(16) char m_{name}[{size_of(declaration)}];")
            self.names[name] = f"(uintptr_t)m_{name}"
            return
        number = len(self.variables)
        values = ", ".join(value(item, f"u{width(type)}") for item in listed(declaration["values"]))
        values = re.sub(r"\(\(Register\)\{(\w+)\}\)\.\w+", r"\1", values)
        storage = f"static uint{width(type)}_t v{number}[{declaration['count'] or 1}] = {{{values}}};"
        self.variables.append((declaration, storage))
        self.names[name] = f"({number + 1}ull<<VARIABLE_BITS)"

    def add_function(self, function):
        name, is_kernel = function["name"], function["kind"] == "entry"
        parameters = [parse(DECLARATION, item) for item in listed(function["results"]) + listed(function["parameters"])]
        self.lines.append(f"static void f_{name}(void **parameters){function['end']}")
        if function["end"] == ";":
            return
        if is_kernel:
            if sum(map(size_of, parameters)) > MOST_PARAMETER_BYTES:
                raise Refusal(f"{name} has more than {MOST_PARAMETER_BYTES} bytes of parameters")
            limit = re.search(r"\.(?:max|req)ntid([\d,\s]+)", function["hints"])
            self.kernels[name] = min(MOST_THREADS, math.prod(map(int, listed(limit[1])))) if limit else MOST_THREADS
        outer, start, depth = self.names, self.position, 1
        self.names = outer | {each["name"]: f"(uintptr_t)parameters[{i}]" for i, each in enumerate(parameters)}
        while depth:
            statement = self.take(STATEMENT)
            if not statement:
                raise Refusal(f"{name} has no end")
            if statement["brace"]:
                depth += 1 if statement["brace"] == "{" else -1
                self.lines.append(statement["brace"])
            elif statement["label"]:
                self.lines.append(f"{statement['label']}:;")
            else:
                self.add_statement(statement["text"].strip())
        self.mentions[name] = set(re.findall(NAME, self.text[start : self.position]))
        self.names = outer

    def add_statement(self, text):
        if text.startswith(".reg"):
            for item in listed(text.split(maxsplit=2)[2]):
                stem, _, count = item.rstrip(">").partition("<")
                names = [f"{stem}{i}" for i in range(int(count))] if count else [stem]
                self.names |= {name: f"r_{name.lstrip('%')}" for name in names}
                self.lines.append(f"Register {', '.join(self.names[name] for name in names)};")
        elif text.startswith(".pragma"):
            pass
        elif text.startswith("."):
            self.declare(parse(DECLARATION, text))
        elif call := CALL.fullmatch(text):
            arguments = "".join(f"m_{name}, " for name in listed(call["results"]) + listed(call["arguments"]))
            self.lines.append(f"f_{call['name']}((void *[]){{{arguments}0}});")
        else:
            instruction = parse(INSTRUCTION, text)
            operands = re.findall(r"\{[^}]*\}|[^,]+", re.sub(r"\s", "", instruction["operands"]))
            code = as_c(instruction["opcode"], [self.resolve(operand) for operand in operands])
            guard = instruction["guard"]
            self.lines.append(f"if ({value(self.resolve(guard), 'pred')}) {{ {code} }}" if guard else code)

    def resolve(self, operand):
        if SPECIAL.fullmatch(operand):
            return f"device->{operand[1:]}"
        return re.sub(rf"(?<![\w$]){NAME}", lambda name: self.names.get(name[0], name[0]), operand)

    def shared_variables(self, kernel):
        reached, waiting = set(), [kernel]
        while waiting:
            fresh = self.mentions.get(waiting.pop(), set()) - reached
            reached |= fresh
            waiting += fresh
        used = {i: v for i, (v, _) in enumerate(self.variables) if v["space"] == "shared" and v["name"] in reached}
        if sum(map(size_of, used.values())) > MOST_SHARED_BYTES:
            raise Refusal(f"{kernel} uses more than {MOST_SHARED_BYTES} bytes of shared memory")
        return list(used)

    def as_c(self):
        variables = [f"{{SPACE_{v['space'].upper()}, sizeof v{i}, v{i}}}," for i, (v, _) in enumerate(self.variables)]
        kernels = [
            f'{{"{name}", f_{name}, {most}, (const int[]){{{str([*self.shared_variables(name), -1])[1:-1]}}}}},'
            for name, most in self.kernels.items()
        ]
        return "\n".join(
            [
                *self.lines,
                *(storage for _, storage in self.variables),
                f"static const Variable variables[] = {{{''.join(variables)} {{0}}}};",
                f"static const Kernel kernels[] = {{{''.join(kernels)} {{0}}}};",
                f"const Program program = {{&device, kernels, variables, {len(variables)}}};",
            ]
        )


def main(library):
    try:
        source = Module(sys.stdin.read()).as_c()
    except Refusal as refusal:
        sys.exit(f"PTX refused: {refusal}")
    draft = f"{library}.{os.getpid()}"
    # Compiling takes longer than running, for the sizes that tests use.
    flags = ["-O0", "-w", "-shared", "-fPIC", "-fwrapv", "-ffp-contract=off", "-Wl,--no-undefined"]
    command = ["gcc", *flags, "-I", os.path.dirname(__file__), "-x", "c", "-", "-lm", "-o", draft]
    if subprocess.run(command, input=source, text=True).returncode:
        sys.exit(1)
    os.replace(draft, library)


if __name__ == "__main__":
    main(sys.argv[1])
