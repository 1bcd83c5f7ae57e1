"""The module matches the headers, and each way of drifting from them is noticed."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from compare import Comparison

ROOT = Path(__file__).parents[3]
HEADERS = "".join(path.read_text() for path in sorted(ROOT.glob("include/**/*.h")))
SOURCES = "".join(path.read_text() for path in sorted(ROOT.glob("fortran/*.f90")))

# A header and its binding, in which to plant the drifts.
TOY_HEADER = """
enum { DGM_TOY_SIZE = 2 };
typedef enum dgm_toy_kind { DGM_TOY_OLD = 4, DGM_TOY_NEW } dgm_toy_kind;
typedef struct dgm_toy dgm_toy;
typedef struct dgm_part { int tag; double low, high[DGM_TOY_SIZE][3]; const char *name; } dgm_part;
typedef void (*dgm_toy_fn)(void *user, int64_t step);
DGM_API dgm_toy_kind dgm_toy_make(int rows, int columns, const double at[3], double *sums,
                                  const int32_t *tags, dgm_part *part, dgm_toy **toy);
"""
TOY_SOURCE = """
integer, parameter, public :: DGM_TOY_SIZE = 2, DGM_TOY_OLD = 4, DGM_TOY_NEW = 5
type, bind(C) :: part_c
  integer(c_int) :: tag
  real(c_double) :: low, high(3, DGM_TOY_SIZE)
  type(c_ptr) :: name ! char
end type
type, public :: dgm_part
  integer :: tag
  real(c_double) :: low = 0, high(3, DGM_TOY_SIZE) = 0
  character(:), allocatable :: name
end type
integer(c_int) function toy_make_c(rows, columns, at, sums, tags, part, toy) &
  bind(C, name="dgm_toy_make")
  integer(c_int), value :: rows, columns
  real(c_double), intent(in) :: at(3)
  real(c_double), intent(out) :: sums(*)
  type(c_ptr), value :: tags ! int32_t
  type(part_c), intent(out) :: part
  type(c_ptr), intent(out) :: toy
end function
subroutine toy_fn_c(user, step) bind(C, name="")
  type(c_ptr), value :: user
  integer(c_int64_t), value :: step
end subroutine
"""
# The name that must be blamed, some text, and what replaces it in the header or the binding.
DRIFTS = [
    ("dgm_toy_use", "DGM_API", "DGM_API void dgm_toy_use(void); DGM_API"),
    ("dgm_toy_made", 'name="dgm_toy_make"', 'name="dgm_toy_made"'),
    ("dgm_toy_make", "DGM_API dgm_toy_kind", "DGM_API double"),
    ("dgm_toy_make", "DGM_API dgm_toy_kind", "DGM_API void"),
    ("dgm_toy_make", "int rows,", "int rows, int layers,"),
    ("dgm_toy_make", "int rows, int columns", "int columns, int rows"),
    ("dgm_toy_make", "int rows", "int64_t rows"),
    ("dgm_toy_make", "int rows", "const int *rows"),
    ("dgm_toy_make", "at[3]", "at[4]"),
    ("dgm_toy_make", "const double at", "double at"),
    ("dgm_toy_make", "double *sums", "float *sums"),
    ("dgm_toy_make", "int32_t *tags", "int64_t *tags"),
    ("dgm_toy_make", "**toy", "*toy"),
    ("dgm_toy_make", ", value :: rows", " :: rows"),
    ("dgm_toy_make", "intent(out) :: toy", "value :: toy"),
    ("dgm_toy_fn", "int64_t step", "int step"),
    ("dgm_part", "int tag;", "int tag, rank;"),
    ("dgm_part", "int tag; double low,", "double low; int tag; double"),
    ("dgm_part", "int tag", "int64_t tag"),
    ("dgm_part", "[DGM_TOY_SIZE][3]", "[3][DGM_TOY_SIZE]"),
    ("dgm_part", "*name", "name[8]"),
    ("dgm_part", "type, bind(C)", "type"),
    ("dgm_part", "low = 0, ", ""),
    ("dgm_toy_size", "SIZE = 2 }", "SIZE = 3 }"),
    ("dgm_toy_new", "OLD = 4, DGM_TOY_NEW }", "OLD = 4, DGM_TOY_NEW = 6 }"),
    ("dgm_toy_odd", "DGM_TOY_NEW }", "DGM_TOY_NEW, DGM_TOY_ODD }"),
    ("dgm_toy_new", ", DGM_TOY_NEW }", " }"),
    ("dgm_toy_most", "typedef void", "#define DGM_TOY_MOST 7\ntypedef void"),
]


def compile_use_of(names):
    lines = [f"use dgmaxwell, only: {name}" for name in names]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "use.f90").write_text("\n".join([*lines, "end", ""]))
        command = [os.environ["FC"], "-I" + os.environ["MODULES"], "-c", "use.f90"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)


class Drift(unittest.TestCase):
    def test_the_module_matches_the_headers(self):
        differences = list(Comparison(HEADERS, SOURCES).differences())
        self.assertFalse(differences, "\n" + "\n".join(differences))

    def test_the_module_exports_every_name(self):
        result = compile_use_of(Comparison(HEADERS, SOURCES).public_names())
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_name_that_is_not_exported_is_noticed(self):
        self.assertNotEqual(compile_use_of(["check_shape"]).returncode, 0)

    def test_each_planted_drift_is_noticed(self):
        self.assertEqual(list(Comparison(TOY_HEADER, TOY_SOURCE).differences()), [])
        for blamed, old, new in DRIFTS:
            with self.subTest(old=old, new=new):
                planted = Comparison(TOY_HEADER.replace(old, new), TOY_SOURCE.replace(old, new))
                self.assertIn(blamed, [line.split(":")[0] for line in planted.differences()])

    def test_an_unreadable_declaration_is_not_skipped(self):
        with self.assertRaisesRegex(ValueError, "dgm_either"):
            Comparison("typedef union dgm_either { int a; float b; } dgm_either;", "")


if __name__ == "__main__":
    unittest.main()
