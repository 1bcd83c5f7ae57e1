"""What a run leaves, and what it leaves alone."""

import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BOX, DGRUN, DRIVE, GMSH_CUBE, PROBED, DgrunTest

try:
    import h5py
except ImportError:
    h5py = None

ENDLESS = PROBED.replace("0.4 ns", "1 ms")


class Results(DgrunTest):
    def test_a_run_writes_its_files_to_a_new_folder(self):
        self.write("c.yaml", PROBED + "precision: single\n")
        self.assertEqual(self.dgrun("c.yaml", "--quiet").stdout, "")
        self.dgrun("c.yaml", "--precision", "double", "--order", "2")
        first, second = self.summary("c-results"), self.summary("c-results-2")
        self.assertEqual((first["precision"], first["unknowns"]), ("single", 36 * 4 * 6))
        self.assertEqual((second["precision"], second["unknowns"]), ("double", 36 * 10 * 6))
        self.assertEqual(first["stop_reason"], "end_time")
        header, rows = self.table("c-results/probes.csv")
        self.assertEqual(header, ["t", "p.Ex", "p.Ey", "p.Ez", "p.Hx", "p.Hy", "p.Hz"])
        times = [n * first["dt"] for n in range(first["steps"] + 1)]
        self.assertEqual([row[0] for row in rows], times)
        header, rows = self.table("c-results/energy.csv")
        self.assertEqual((header, rows[0], rows[-1][0]), (["t", "energy"], [0, 0], times[-1]))

    def test_names_stay_text(self):
        probes = """{'a,"b"': [1, 1, 1], =1+1: [2, 2, 2], 010: [3, 3, 3], é/ü: [4, 4, 4]}"""
        self.write("c.yaml", BOX + DRIVE + f"outputs: {{probes: {probes}}}\n")
        self.dgrun("c.yaml", "-o", "out")
        names = self.table("out/probes.csv")[0][1::6]
        self.assertEqual(names, ['a,"b".Ex', "'=1+1.Ex", "010.Ex", "é/ü.Ex"])

    @unittest.skipUnless(h5py, "needs h5py")
    def test_the_hdf5_file_describes_itself(self):
        self.write("c.yaml", PROBED)
        self.dgrun("c.yaml", "-o", "out", "--order", "2")
        with h5py.File("out/results.h5") as file:
            stamp = {"format": "dgmaxwell-results", "format_version": 1}
            self.assertEqual(dict(file.attrs), self.summary("out") | stamp)
            self.assertIn("order: 2", file["case"].asstr()[()])
            self.assertEqual(list(file["probes"].attrs["units"]), ["s"] + 3 * ["V/m"] + 3 * ["A/m"])
            for name in ("energy", "probes"):
                stored = list(file[name].attrs["columns"]), file[name][()].tolist()
                self.assertEqual(stored, self.table(f"out/{name}.csv"))

    def test_only_overwrite_replaces_results_and_only_ours(self):
        self.write("c.yaml", PROBED)
        self.dgrun("c.yaml", "-o", "a/out")
        self.write("a/out/notes.csv", "mine")
        before = self.contents("a/out")
        self.dgrun("c.yaml", "-o", "a/out", status=2, says="--overwrite")
        self.write("bad.yaml", PROBED.replace("default", "xmin"))
        self.dgrun("bad.yaml", "-o", "a/out", "--overwrite", status=2)
        self.assertEqual(self.contents("a/out"), before)
        self.write("c.yaml", BOX + DRIVE)
        self.dgrun("c.yaml", "-o", "a/out", "--overwrite")
        kept = {"notes.csv", "summary.json", "energy.csv", "results.h5"}
        self.assertEqual(set(os.listdir("a/out")), kept)

    def test_overwrite_spares_files_that_only_share_a_name_with_results(self):
        self.write("c.yaml", BOX + DRIVE)
        for name in ("probes.csv", "summary.json"):
            self.write(f"lab/{name}", "measured")
            before = self.contents("lab")
            self.dgrun("c.yaml", "-o", "lab", "--overwrite", status=2, says=name)
            self.assertEqual(self.contents("lab"), before)

    def test_overwrite_spares_inputs_links_and_edited_starters(self):
        self.write("probes.csv", "0,0\n1e-10,1\n2e-10,0\n")
        self.write("c.yaml", PROBED.replace("gaussian: {width: 50 ps}", "table: probes.csv"))
        self.dgrun("c.yaml", "-o", ".", "--overwrite", status=2, says="an input of the case")
        self.write("cube.msh", GMSH_CUBE)
        self.write("out/starter.yaml", "edited")
        os.symlink("../probes.csv", "out/energy.csv")
        self.dgrun("cube.msh", "-o", "out", "--overwrite")
        self.assertEqual(Path("probes.csv").read_text(), "0,0\n1e-10,1\n2e-10,0\n")
        self.assertEqual(Path("out/starter.yaml").read_text(), "edited")
        self.assertIn("resonances", Path("out/starter-2.yaml").read_text())

    def assert_cut_short(self, folder, reason):
        summary, (_, rows) = self.summary(folder), self.table(f"{folder}/probes.csv")
        self.assertEqual(summary["stop_reason"], reason)
        self.assertEqual([row[0] for row in rows], [n * summary["dt"] for n in range(len(rows))])
        if h5py:
            with h5py.File(f"{folder}/results.h5") as file:
                self.assertEqual(file.attrs["stop_reason"], reason)
                self.assertEqual(file["probes"][()].tolist(), rows[: len(file["probes"])])
        return len(rows), summary["steps"]

    def test_a_signal_ends_the_run_with_every_sample_kept(self):
        self.write("c.yaml", ENDLESS)
        for sent in (signal.SIGINT, signal.SIGTERM):
            probes = Path(sent.name, "probes.csv")
            with subprocess.Popen([DGRUN, "c.yaml", "-q", "-o", sent.name]) as run:
                while run.poll() is None and not (probes.exists() and probes.stat().st_size > 999):
                    time.sleep(0.02)
                run.send_signal(sent)
            self.assertEqual(run.returncode, 1)
            rows, steps = self.assert_cut_short(sent.name, "interrupted")
            self.assertEqual(rows, steps + 1)

    def test_a_failed_write_is_reported_and_leaves_valid_files(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

        self.write("c.yaml", ENDLESS)
        self.dgrun("c.yaml", "-o", "out", status=1, says="cannot write", preexec_fn=limit_files)
        self.assertGreater(self.assert_cut_short("out", "write_failed")[0], 0)


if __name__ == "__main__":
    unittest.main()
