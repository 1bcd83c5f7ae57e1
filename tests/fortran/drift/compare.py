"""Finds where the module has drifted from the headers. docs/fortran.md lists the conventions."""

import c_api
import fortran_api

SCALARS = {
    "void": "void",
    "char": "character(c_char)",
    "double": "real(c_double)",
    "float": "real(c_float)",
    "bool": "logical(c_bool)",
    **{name: f"integer(c_{name})" for name in ("int", "int32_t", "int64_t", "size_t")},
}


class Comparison:
    def __init__(self, headers, sources):
        self.c = c_api.read(headers)
        self.fortran = fortran_api.read(sources)

    def type_for(self, base):
        if base in self.c.enums:
            return SCALARS["int"]
        if base in self.c.callbacks:
            return "type(c_funptr)"
        return f"type({base})" if base in self.c.structs else SCALARS[base]

    def is_opaque(self, base):
        return base == "void" or base in self.c.handles

    def pointer_to(self, base):
        return "type(c_ptr)" if self.is_opaque(base) else f"type(c_ptr) ! {base}"

    def stored_forms(self, c):
        """For a member or a result."""
        kind = self.pointer_to(c.base) if c.stars else self.type_for(c.base)
        return [(kind, [], c.extents[::-1])]

    def passed_forms(self, c):
        depth = c.stars + bool(c.extents)
        if depth == 0:
            return [(self.type_for(c.base), ["value"], [])]
        forms = [(self.pointer_to(c.base), ["value"], [])] if depth == 1 else []
        if depth == 1 and self.is_opaque(c.base):
            return forms
        kind = self.type_for(c.base) if depth == 1 else self.pointer_to(c.base)
        intents = ["in"] if c.const and depth == 1 else ["out", "inout"]
        shapes = [c.extents[::-1]] if c.extents else [[], ["*"]]
        return forms + [(kind, [f"intent({i})"], shape) for i in intents for shape in shapes]

    def extent(self, bounds):
        if bounds == "*":
            return bounds
        low, _, high = bounds.rpartition(":")
        return c_api.evaluate(f"{high} - ({low or 1}) + 1", self.fortran.constants)

    def form_of(self, f, c):
        named = f.type == "type(c_ptr)" and not self.is_opaque(c.base)
        passing = [a for a in f.attributes if a == "value" or a.startswith("intent")]
        return (
            f"{f.type} ! {f.comment}" if named else f.type,
            ["value"] if "value" in passing else passing,
            [self.extent(bounds) for bounds in f.bounds],
        )

    def compare_variables(self, owner, in_c, in_fortran, forms_for):
        c_names, fortran_names = [v.name for v in in_c], [v.name for v in in_fortran]
        if c_names != fortran_names:
            yield f"{owner}: C has {c_names}, but Fortran has {fortran_names}"
            return
        for c, f in zip(in_c, in_fortran, strict=True):
            if self.form_of(f, c) not in forms_for(c):
                yield f"{owner}: `{c.name}` is {self.form_of(f, c)}, not one of {forms_for(c)}"

    def compare_signature(self, name, c, f):
        f[0].name = c[0].name
        yield from self.compare_variables(name, c[:1], f[:1], self.stored_forms)
        yield from self.compare_variables(name, c[1:], f[1:], self.passed_forms)

    def compare_struct(self, name, c, f):
        yield from self.compare_variables(name, c, f, self.stored_forms)
        # The type that callers see needs no counts, and no `user` for a callback.
        shown = {v.name for v in self.fortran.ordinary_types.get(name, c)}
        for member in c:
            if member.name not in shown and not member.name.endswith(("count", "user")):
                yield f"{name}: the ordinary type lacks `{member.name}`"

    def compare_constant(self, name, c, f):
        if c != f:
            yield f"{name}: {c} in C, but {f} in Fortran"

    def differences(self):
        for in_c, in_fortran, compare in (
            (self.c.constants, self.fortran.constants, self.compare_constant),
            (self.c.structs, self.fortran.structs, self.compare_struct),
            (self.c.functions | self.c.callbacks, self.fortran.signatures, self.compare_signature),
        ):
            for name in sorted(in_c | in_fortran):
                if name not in in_fortran:
                    yield f"{name}: missing in Fortran"
                elif name in in_c:
                    yield from compare(name, in_c[name], in_fortran[name])
                elif name.startswith("dgm_"):
                    yield f"{name}: missing in C"

    def public_names(self):
        c = self.c
        return sorted({*c.constants, *c.handles, *c.structs, *c.functions, *c.callbacks})
