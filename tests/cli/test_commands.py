"""The command line, check, info and convert."""

import json
import math
import os
import shutil
import unittest
from pathlib import Path

from harness import BOX, C0, DRIVE, GMSH_CUBE, PROBED, DgrunTest


class Commands(DgrunTest):
    def test_help_and_version(self):
        self.assertIn("dgrun convert", self.dgrun("--help").stdout)
        self.assertRegex(self.dgrun("--version").stdout, r"^dgrun \d+\.\d+\.\d+")

    def test_a_wrong_command_line_is_bad_input(self):
        for line, words in {
            "": "missing",
            "c.yaml --order 9": "from 1 to 8",
            "c.yaml --backend tpu": "auto|cpu|gpu",
            "c.yaml --fast": "--fast",
            "c.yaml --json": "does not apply",
            "c.yaml --resume": "not supported in this version",
            "c.yaml --lts on": "not supported in this version",
            "chek c.yaml": "'chek' is not check",
            "convert m.msh m.msh": ".h5",
            "gone.yaml": "gone.yaml",
        }.items():
            with self.subTest(line):
                self.dgrun(*line.split(), status=2, says=words)
        self.assertEqual(os.listdir(), [])

    def test_a_long_option_with_one_dash_names_no_folder(self):
        self.write("c.yaml", PROBED)
        self.dgrun("c.yaml", "-overwrite", "-order", "2", "-q")
        self.assertEqual(self.summary("c-results")["order"], 2)
        self.dgrun("c.yaml", "-qo", "here")
        self.assertEqual(sorted(os.listdir()), ["c-results", "c.yaml", "here"])

    def test_check_prints_the_plan_and_writes_nothing(self):
        self.write("c.yaml", PROBED.replace("25, 5, 5", "11, 10, 5"))
        plan = self.dgrun("check", "c.yaml", "--order", "2", says='probe "p" is 0.001 m').stdout
        for words in ("0.03 x 0.02 x 0.01 m", "order 2", "per wavelength", "limited by element"):
            self.assertIn(words, plan)
        self.assertEqual(os.listdir(), ["c.yaml"])

    def test_check_warns_of_numbers_that_lack_their_unit(self):
        gaussian = "{gaussian: {width: 50 ps}}"
        for case, words in [
            (DRIVE.replace("50 ps", "50"), "next to nothing until"),
            (DRIVE.replace(gaussian, "default") + "band: [2, 7]", "next to nothing until"),
            (DRIVE.replace(gaussian, "{sine: {frequency: 3}}"), "next to nothing until"),
            (DRIVE.replace(gaussian, '{table: "1 0\\n2 1\\n3 0"}'), "next to nothing until 1 s"),
            (DRIVE.replace("50 ps", "50 fs") + "band: [1 MHz, 2 MHz]", "cannot follow"),
            (DRIVE + "materials: {box: {mu_r: 1.2566e-6}}", "relative to vacuum"),
        ]:
            with self.subTest(case):
                self.write("c.yaml", BOX + case)
                self.dgrun("check", "c.yaml", says=words)
        self.write("c.yaml", BOX + DRIVE)
        self.assertNotIn("warning", self.dgrun("check", "c.yaml", "--order", "4").stderr)

    def test_info_gives_counts_and_names_as_json(self):
        self.write("cube.msh", GMSH_CUBE)
        info = json.loads(self.dgrun("info", "cube.msh", "--json").stdout)
        self.assertEqual(info["elements"], {"tet": 6, "prism": 0, "hex": 0, "pyramid": 0})
        self.assertAlmostEqual(info["volume"], 1, places=14)
        self.assertEqual(info["exterior_faces"], 12)
        self.assertEqual([r["name"] for r in info["regions"]], ["{a, b}\\", "7 dwarfs", ""])
        self.assertEqual(info["surfaces"][0]["name"], "côté: #1")

    def test_a_box_is_saved_in_the_unit_of_its_case(self):
        self.write("c.yaml", PROBED)
        self.dgrun("convert", "c.yaml", "box.h5")
        for name in ("c.yaml", "box.h5"):
            info = json.loads(self.dgrun("info", name, "--json").stdout)
            self.assertEqual(info["unit"], 1e-3)
            self.assertAlmostEqual(info["volume"], 30 * 20 * 10, places=9)

    def test_a_bare_mesh_runs_as_a_cavity_and_so_does_its_starter(self):
        self.write("my meshes é/cube.msh", GMSH_CUBE)
        done = self.dgrun("my meshes é/cube.msh", says="empty metal cavity with lengths in metres")
        self.assertIn("Frequency (MHz)", done.stdout)
        _, modes = self.table("cube-results/resonances.csv")
        # Six elements of order 3 resolve the lowest mode to about a per cent.
        self.assertAlmostEqual(modes[0][0] / (C0 / math.sqrt(2)), 1, delta=0.02)
        self.dgrun("cube-results/starter.yaml", "-o", "again")
        self.assertEqual(self.table("again/resonances.csv")[1], modes)

    def test_a_converted_case_needs_no_other_file(self):
        self.write("in/cube.msh", GMSH_CUBE)
        self.write("in/tables/w.csv", "t (ps);value\r\n0;0\r\n2,5;1\r\n5;-1\r\n7,5;0\r\n")
        self.write(
            "in/c.yaml",
            "mesh: cube.msh\nunit: mm\norder: 2\nmaterials: {default: {eps_r: 2}}\n"
            "boundaries: {8: none, default: pec}\ntime: {end: 10 ps}\nsources:\n  s:\n"
            "    dipole: {at: [0.3, 0.5, 0.5], direction: [0, 0, 1]}\n"
            "    waveform: {table: tables/w.csv}\noutputs: {probes: {p: [0.8, 0.4, 0.5]}}\n",
        )
        self.dgrun("in/c.yaml", "-o", "direct")
        self.dgrun("convert", "in/cube.msh", "one.h5", "--case", "in/c.yaml")
        shutil.rmtree("in")
        self.dgrun("convert", "one.h5", "two.h5")
        self.dgrun("two.h5", "-o", "embedded")
        self.assertEqual(self.table("embedded/probes.csv"), self.table("direct/probes.csv"))
        self.assertNotEqual(self.table("direct/probes.csv")[1][-1][3], 0)

    def test_convert_validates_the_case_before_it_writes(self):
        self.write("c.yaml", BOX + DRIVE.replace("default", "xmin"))
        self.write("out.h5", "precious")
        self.dgrun("convert", "c.yaml", "out.h5", status=2, says="c.yaml: no boundary is given")
        self.assertEqual(Path("out.h5").read_text(), "precious")

    def test_a_stored_unit_keeps_the_mesh_its_size(self):
        self.write("cube.msh", GMSH_CUBE)
        self.dgrun("convert", "cube.msh", "cube.h5", "--unit", "cm")
        self.write(
            "c.yaml",
            "mesh: cube.h5\nunit: mm\nmaterials: {default: {}}\n"
            "boundaries: {8: none, default: pec}\n"
            "outputs: {resonances: {}, probes: {p: [5, 5, 5]}}\n",
        )
        plan = self.dgrun("check", "c.yaml", says="keeps its size").stdout
        self.assertIn("0.01 x 0.01 x 0.01 m", plan)
        self.assertIn("(0.005, 0.005, 0.005) m", plan)


if __name__ == "__main__":
    unittest.main()
