"""dgrun bench, and the script that makes tables from it."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from harness import DGRUN, DgrunTest

ROOT = Path(__file__).resolve().parents[2]

ONE_TETRAHEDRON = """$MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
4
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
$EndNodes
$Elements
1
1 4 2 1 1 1 2 3 4
$EndElements
"""


class Bench(DgrunTest):
    def bench(self, *words):
        return json.loads(self.dgrun("bench", "--json", *words).stdout)

    def test_the_figures_follow_their_definitions(self):
        r = self.bench("--order", "2", "--unknowns", "5e4", "--precision", "single")
        self.assertEqual(r["unknowns"], 6 * 10 * r["elements"])
        self.assertAlmostEqual(r["unknowns"] / 5e4, 1, delta=0.1)  # Whole layers of cells.
        rate = 4 * r["unknowns"] / r["seconds_per_step"] / 1e9
        # Six digits are printed.
        self.assertAlmostEqual(r["gdof_per_s"] / rate, 1, delta=2e-5)
        self.assertAlmostEqual(r["bytes_per_unknown"] * r["unknowns"] / r["peak_bytes"], 1, 4)

    def test_the_error_falls_with_the_order_on_a_mesh_from_a_file(self):
        mesh = str(ROOT / "meshes/cavity.h5")
        low, high = (self.bench("--mesh", mesh, "--order", order)["error"] for order in "24")
        self.assertLess(low, 0.2)  # A wrong mode or unit would give about 1.
        self.assertLess(high, low / 10)  # Each order gains a factor 5 or more on these cells.

    def test_every_shape_and_geometry_holds_the_mode(self):
        for element, nodes in ("tet", 20), ("prism", 40), ("hex", 64):
            words = "--element", element, "--unknowns", "5e4", "--geometry"
            affine, curved = (self.bench(*words, geometry) for geometry in ("affine", "curved"))
            for r in affine, curved:
                self.assertEqual(r["unknowns"], 6 * nodes * r["elements"])
                self.assertLess(r["error"], 0.01)  # Order 3 on cells of an eighth of a wavelength.
            # A metric at each point takes half as much as one vector of the fields, or more.
            self.assertGreater(curved["bytes_per_unknown"], affine["bytes_per_unknown"] + 4)

    def test_what_cannot_be_measured_is_bad_input(self):
        self.write("tet.msh", ONE_TETRAHEDRON)
        self.dgrun("bench", "--mesh", "tet.msh", status=2, says="of its bounding box")
        self.dgrun("bench", "--mesh", "tet.msh", "--unknowns", "9", status=2, says="leave out")
        self.dgrun("bench", "--unknowns", "1e13", status=2, says="lower --unknowns")

    def test_the_script_prints_a_table_of_rates(self):
        words = "rates --backend cpu --orders 1 2 --precisions single --unknowns 1e4".split()
        command = [sys.executable, ROOT / "bench/figures.py", *words, "--dgrun", DGRUN]
        text = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
        self.assertRegex(text, r"\| single, auto( \| [\d.]+ \(\de-\d\d\)){2} \|")


if __name__ == "__main__":
    unittest.main()
