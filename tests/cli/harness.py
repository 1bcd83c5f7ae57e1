"""Runs dgrun in a scratch folder, and reads what it wrote."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DGRUN = str(Path(os.environ["DGRUN"]).resolve())
C0 = 299792458.0

BOX = "mesh: {box: {min: [0, 0, 0], max: [30, 20, 10], cells: [3, 2, 1]}}\nunit: mm\n"
DRIVE = """order: 1
boundaries: {default: pec}
sources:
  feed:
    dipole: {at: [10, 10, 5], direction: [0, 0, 1]}
    waveform: {gaussian: {width: 50 ps}}
time: {end: 0.4 ns}
"""
PROBED = BOX + DRIVE + "outputs: {probes: {p: [25, 5, 5]}}\n"

# A unit cube of six tetrahedra, with names that YAML and JSON must quote and an interior surface.
GMSH_CUBE = """$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
4
2 7 "côté: #1"
2 8 "default"
3 1 "{a, b}\\"
3 2 "7 dwarfs"
$EndPhysicalNames
$Nodes
8
1 0 0 0
2 1 0 0
3 0 1 0
4 1 1 0
5 0 0 1
6 1 0 1
7 0 1 1
8 1 1 1
$EndNodes
$Elements
8
1 2 2 7 7 1 2 4
2 2 2 8 8 1 4 8
3 4 2 1 1 1 2 4 8
4 4 2 1 1 1 4 3 8
5 4 2 1 1 1 3 7 8
6 4 2 2 2 1 7 5 8
7 4 2 2 2 1 5 6 8
8 4 2 3 3 1 6 2 8
$EndElements
"""


class DgrunTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())

    def dgrun(self, *words, status=0, says="", **options):
        done = subprocess.run(
            [DGRUN, *words], capture_output=True, encoding="utf-8", timeout=300, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(says, done.stderr)
        return done

    def table(self, path):
        """The header and the rows, all of which must be whole."""
        with open(path, newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file, strict=True)
        self.assertTrue(Path(path).read_bytes().endswith(b"\n"))
        self.assertLessEqual({len(row) for row in rows}, {len(header)})
        return header, [[float(cell) for cell in row] for row in rows]

    def summary(self, folder):
        return json.loads(Path(folder, "summary.json").read_text())

    def contents(self, folder):
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}
