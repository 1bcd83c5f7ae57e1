"""The outputs over frequency, from a case file to their tables."""

import math
import unittest
from pathlib import Path

from harness import BOX, DgrunTest

RADAR = Path(__file__).resolve().parents[2] / "examples" / "radar.yaml"

ANTENNA = (
    BOX
    + """order: 1
band: [1 GHz, 4 GHz]
boundaries: {default: absorbing}
sources: {feed: {dipole: {at: [14, 9, 5], direction: [0, 0, 1]}}}
outputs:
"""
)


class Spectra(DgrunTest):
    def test_the_radar_example_gives_the_echo_that_it_states(self):
        self.dgrun(str(RADAR), "-o", "out", "--backend", "cpu")
        self.assertEqual(self.summary("out")["stop_reason"], "settled")
        header, rows = self.table("out/rcs.csv")
        self.assertEqual(header, ["frequency", "theta", "phi", "rcs", "rcs_theta", "rcs_phi"])
        echo = next(row[3] for row in rows if row[:3] == [47.713e6, 180, 0])
        self.assertAlmostEqual(echo / 11.43, 1, delta=0.01)  # Six elements hold the sphere.
        header, rows = self.table("out/cross_sections.csv")
        self.assertEqual(header, ["frequency", "scattering", "absorption", "extinction"])
        self.assertEqual((len(rows), rows[0][0], rows[-1][0]), (51, 15e6, 85e6))

    def test_an_antenna_gets_its_pattern_and_fluxes_and_may_run_again(self):
        outputs = "  far_field: {frequencies: 2 GHz, phi: 45 deg}\n  flux: {up: zmax, east: xmax}\n"
        self.write("case.yaml", ANTENNA + outputs)
        self.dgrun("case.yaml", "-o", "out")
        self.dgrun("case.yaml", "-o", "out", "--overwrite")
        header, rows = self.table("out/far_field.csv")
        self.assertEqual(
            header[3:5] + header[7:], ["Etheta.re", "Etheta.im", "directivity", "gain"]
        )
        self.assertEqual([row[:3] for row in rows], [[2e9, 5 * i, 45] for i in range(37)])
        self.assertTrue(all(math.isfinite(value) for row in rows for value in row))
        header, rows = self.table("out/flux.csv")
        self.assertEqual(header, ["frequency", "up", "east"])
        self.assertGreater(min(min(row[1:]) for row in rows), 0)

    def test_a_flux_in_a_reactive_field_comes_with_a_warning(self):
        def warnings(band, lowest_z, walls, fluxes):
            box = f"min: [-1, -1, {lowest_z}], max: [1, 1, 1], cells: [3, 3, 3], element: hex"
            self.write(
                "case.yaml",
                f"mesh: {{box: {{{box}}}}}\nunit: m\norder: 2\nband: [{band}]\n"
                f"boundaries: {{default: pml{walls}}}\n"
                "sources: {feed: {dipole: {at: [0, 0, 0], direction: [0, 0, 1]}}}\n"
                f"outputs: {{flux: {{{fluxes}}}}}\n",
            )
            return self.dgrun("case.yaml", "-o", "out", "--overwrite", "-q").stderr

        said = warnings("1 MHz, 60 MHz", -1, "", "a: zmax, b: xmax")
        self.assertIn('flux "a" may be far off from 1e+06 Hz', said)
        self.assertIn('flux "b" may be far off from 1e+06 Hz', said)
        self.assertNotIn("flux", warnings("60 MHz, 90 MHz", -1, "", "a: zmax, b: xmax"))
        for wall in ("pec", "{conductor: 58 MS/m}"):
            self.assertNotIn("flux", warnings("20 MHz, 60 MHz", -0.5, f", zmin: {wall}", "a: zmin"))

    def test_a_material_that_no_mesh_resolves_gets_its_own_remedy(self):
        for material, words in (
            ("lorentz: [{delta: 1, resonance: 2 GHz, damping: 0}]", "give it damping"),
            ("sigma: 5.8e7", "{conductor: SIGMA} or pec"),
            ("eps_r: 4", "check the unit, refine the mesh"),
        ):
            with self.subTest(material):
                outputs = "  flux: {up: zmax}\n"
                self.write("case.yaml", f"{ANTENNA}{outputs}materials: {{box: {{{material}}}}}\n")
                done = self.dgrun("check", "case.yaml")
                self.assertIn(words, done.stdout + done.stderr)

    def test_a_heidler_run_stops_once_its_tail_has_settled(self):
        heidler = "1]}, waveform: {heidler: [{rise: 0.2 ns, decay: 2 ns, n: 2}]}}}"
        self.write("case.yaml", ANTENNA.replace("1]}}}", heidler) + "  probes: {p: [25, 5, 5]}\n")
        self.dgrun("case.yaml", "-o", "out")
        self.assertEqual(self.summary("out")["stop_reason"], "settled")
        _, rows = self.table("out/probes.csv")
        self.assertTrue(11 < rows[-1][0] / 2e-9 < 18, rows[-1][0])

    def test_bad_requests_name_their_cause(self):
        for outputs, words in (
            ("far_field: {frequencies: []}", "the list is empty"),
            ("far_field: {frequencies: [0]}", "must be positive"),
            ("far_field: {frequencies: [2]}", "does not excite"),
            ("far_field: {theta: [1 GHz]}", "use deg"),
            ("cross_sections: {theta: [0]}", "unknown key"),
            ("rcs: {}", "needs a plane wave"),
            ("flux: {up: zmx}", "did you mean"),
            ("flux: {}", "no surface is given"),
        ):
            with self.subTest(outputs):
                self.write("case.yaml", f"{ANTENNA}  {outputs}\n")
                self.dgrun("check", "case.yaml", status=2, says=words)


if __name__ == "__main__":
    unittest.main()
