"""Reads the declarations of the public headers."""

import re
from dataclasses import dataclass, field


@dataclass
class Variable:
    name: str
    base: str
    const: bool
    stars: int
    extents: list[int]


@dataclass
class Api:
    constants: dict[str, int] = field(default_factory=dict)
    enums: set[str] = field(default_factory=set)
    handles: set[str] = field(default_factory=set)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    # The result, then the arguments.
    functions: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: dict[str, list[Variable]] = field(default_factory=dict)


def evaluate(expression, constants):
    return eval(expression.lower(), {"__builtins__": {}}, constants)


def read_variables(declaration, api):
    """`const double *a, b[3]` gives two."""
    base, declarators = re.match(r"\s*(\w+)(.*)", re.sub(r"\bconst\b", "", declaration)).groups()
    return [
        Variable(
            name=re.search(r"\w+", declarator)[0].lower(),
            base=base,
            const="const" in declaration.split(),
            stars=declarator.count("*"),
            extents=[evaluate(n, api.constants) for n in re.findall(r"\[(.+?)\]", declarator)],
        )
        for declarator in declarators.split(",")
    ]


def read_signature(result, arguments, api):
    declarations = [result + " result", *(a for a in arguments.split(",") if a != "void")]
    return [read_variables(declaration, api)[0] for declaration in declarations]


def read_enum(name, body, api):
    api.enums.add(name)
    value = -1
    for constant, expression in re.findall(r"(\w+) ?(?:=([^,]+))?", body):
        value = evaluate(expression, api.constants) if expression else value + 1
        api.constants[constant.lower()] = value


def read_statement(text, api):
    if match := re.fullmatch(r"typedef struct (\w+) \1", text):
        api.handles.add(match[1])
    elif match := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", text):
        api.structs[match[1]] = [v for d in match[2].split(";") for v in read_variables(d, api)]
    elif match := re.fullmatch(r"typedef (.*?)\(\*(\w+)\)\( ?(.*)\)", text):
        api.callbacks[match[2]] = read_signature(match[1], match[3], api)
    elif match := re.fullmatch(r"DGM_API (.*?)(\w+)\( ?(.*)\)", text):
        api.functions[match[2]] = read_signature(match[1], match[3], api)
    else:
        raise ValueError(f"cannot read the C declaration `{text}`")


def read(text):
    api = Api()
    text = re.sub(r"/\*.*?\*/|//[^\n]*|#ifdef __cplusplus.*?#endif", " ", text, flags=re.S)
    for name, value in re.findall(r"^#define (DGM_(?!API)\w+) +(\S.*)", text, re.M):
        api.constants[name.lower()] = evaluate(value, api.constants)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
    enum = r"(?:typedef )?enum (\w*) ?\{(.*?)\}.*?;"
    for name, body in re.findall(enum, text):  # First, since any header's arrays may use them.
        read_enum(name, body, api)
    for statement in re.findall(r"(?:\{.*?\}|[^;])+", re.sub(enum, "", text).strip()):
        read_statement(statement.strip(), api)
    return api
