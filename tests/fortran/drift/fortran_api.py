"""Reads the constants, derived types and bind(C) procedures of the module's sources."""

import re
from dataclasses import dataclass, field

from c_api import evaluate

TYPE = r"(?:integer|real|logical|character|type|class|procedure)\b(?: ?\([^()]*\))?"
PROCEDURE = r"(.*?)\b(function|subroutine) (\w+) ?\((.*?)\)(.*)"


@dataclass
class Variable:
    name: str
    type: str
    attributes: list[str] = field(default_factory=list)
    bounds: list[str] = field(default_factory=list)
    comment: str = ""
    value: str = ""


@dataclass
class Api:
    constants: dict[str, int] = field(default_factory=dict)
    # These are all by their C names. A signature is the result, then the arguments.
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    ordinary_types: dict[str, list[Variable]] = field(default_factory=dict)
    signatures: dict[str, list[Variable]] = field(default_factory=dict)


def c_name(name):
    return "dgm_" + name.removesuffix("_c") if name.endswith("_c") else name


def statements(text):
    """Each with its trailing comment."""
    pending = ""
    for line in text.lower().splitlines():
        code, _, comment = line.partition("!")
        pending += " " + code.strip().removeprefix("&")
        if not pending.endswith("&") and code.strip():
            yield " ".join(pending.split()), comment.strip()
            pending = ""
        pending = pending.removesuffix("&")


def split(text):
    """At the commas outside brackets."""
    parts, depth = [""], 0
    for letter in text.replace(" ", ""):
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part for part in parts if part]


def read_type(text):
    return re.sub(r"\w+", lambda word: c_name(word[0]), re.sub(r" |kind=", "", text))


def read_variables(code, comment):
    match = re.fullmatch(rf"({TYPE})(.*?)::(.*)", code)
    for entity in split(match[3]) if match else []:
        name, bounds, value = re.match(r"(\w+)(?:\((.*?)\))?(?:=(.*))?", entity).groups("")
        yield Variable(name, read_type(match[1]), split(match[2]), split(bounds), comment, value)


def read_body(lines):
    """The variables declared before the next `end`."""
    variables = []
    for code, comment in lines:
        if re.match(r"end\b", code):
            break
        variables += read_variables(code, comment)
    return variables


def read_signature(match, comment, lines):
    prefix, kind, name, arguments, suffix = match.groups()
    declared = {variable.name: variable for variable in read_body(lines)}
    if kind == "subroutine":
        result = Variable("result", "void")
    elif in_prefix := re.search(TYPE, prefix):
        result = Variable("result", read_type(in_prefix[0]), comment=comment)
    else:
        renamed = re.search(r"result ?\((\w+)\)", suffix)
        result = declared[renamed[1] if renamed else name]
    return [result, *(declared[argument] for argument in split(arguments))]


def read(text):
    api = Api()
    lines = statements(text)
    for code, comment in lines:
        label = re.search(r"""bind ?\(c, ?name ?= ?["'](\w*)""", code)
        if label and (match := re.fullmatch(PROCEDURE, code)):
            api.signatures[label[1] or c_name(match[3])] = read_signature(match, comment, lines)
        elif match := re.fullmatch(r"type ?(,.*)?:: ?(\w+)", code):
            types = api.structs if "bind(c)" in code else api.ordinary_types
            types[c_name(match[2])] = read_body(lines)
        for variable in read_variables(code, comment):
            if "parameter" in variable.attributes and variable.name.startswith("dgm_"):
                api.constants[variable.name] = evaluate(variable.value, api.constants)
    return api
