#!/usr/bin/env python3
"""Measure dgmaxwell's published figures through dgrun, and print them as Markdown tables."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MIB = 2**20
ALL_ORDERS = list(range(1, 9))
MESH_SIZES = {"large": 1e6, "small": 2e5}  # Tetrahedra: for orders up to 4, and for the rest.

Report = dict[str, Any]
Rows = Iterator[Iterable[object]]


@dataclass
class Setup:
    dgrun: Path
    backend: str
    orders: list[int]
    precisions: list[str]
    kernels: list[str]
    unknowns: float | None
    meshes: Path

    def command(self, *words: object, **options: object) -> list[str]:
        given = [f"--{name}={value}" for name, value in options.items() if value is not None]
        return [str(self.dgrun), *map(str, words), "--quiet", f"--backend={self.backend}", *given]

    def bench(self, **options: object) -> Report:
        report: Report = json.loads(output_of(self.command("bench", "--json", **options)))
        return report

    def solve(self, case: str, **options: object) -> Report:
        """A case's summary, with the whole process's `wall_seconds`."""
        with tempfile.TemporaryDirectory() as folder:
            path, results = Path(folder, "case.yaml"), Path(folder, "results")
            path.write_text(case, encoding="utf-8")
            start = time.perf_counter()
            output_of(self.command(path, output=results, **options))
            wall = {"wall_seconds": time.perf_counter() - start}
            return {**json.loads((results / "summary.json").read_bytes()), **wall}

    def mesh(self, size: str) -> Path:
        """An unstructured cube in Gmsh's element order, made unless it is already there."""
        path = self.meshes.resolve() / f"box-{size}.h5"
        if path.exists():
            return path
        if not shutil.which("gmsh"):
            sys.exit(
                f"{path} is missing and there is no gmsh to make it: run '{sys.argv[0]} meshes' "
                "on a machine that has, and copy the folder here"
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            msh, count = Path(folder, "box.msh"), MESH_SIZES[size]
            output_of(
                ["gmsh", "-3", "-setnumber", "tetrahedra", count, HERE / "box.geo", "-o", msh]
            )
            output_of([self.dgrun, "convert", msh, path, "--unit", "m"])
        return path


def output_of(command: Iterable[object]) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def meshes(setup: Setup) -> Rows:
    """The unstructured meshes"""
    yield "File", "Tetrahedra"
    for size in MESH_SIZES:
        path = setup.mesh(size)
        info = json.loads(output_of([setup.dgrun, "info", path, "--json"]))
        yield path.name, info["elements"]["tet"]


def rates(setup: Setup) -> Rows:
    """GDOF/s per stage on a jittered box, with the error in brackets"""
    yield "Order", *setup.orders
    for precision, kernel in product(setup.precisions, setup.kernels):
        reports = [
            setup.bench(order=order, precision=precision, kernel=kernel, unknowns=setup.unknowns)
            for order in setup.orders
        ]
        yield (
            f"{precision}, {kernel}",
            *(f"{r['gdof_per_s']:.3g} ({r['error']:.0e})" for r in reports),
        )


def unstructured(setup: Setup) -> Rows:
    """GDOF/s per stage on a Gmsh mesh in file order, and on a jittered box of the same size"""
    yield "Precision", "Kernel", "Order", "Unknowns", "Gmsh", "Box", "Share", "Error"
    for precision, kernel, order in product(setup.precisions, setup.kernels, setup.orders):
        options = {"order": order, "precision": precision, "kernel": kernel}
        gmsh = setup.bench(mesh=setup.mesh("large" if order <= 4 else "small"), **options)
        rate = gmsh["gdof_per_s"]
        box_rate = setup.bench(unknowns=gmsh["unknowns"], **options)["gdof_per_s"]
        yield (
            *(precision, gmsh["kernel"], order, f"{gmsh['unknowns']:.3g}"),
            *(f"{rate:.3g}", f"{box_rate:.3g}", f"{rate / box_rate:.0%}", f"{gmsh['error']:.0e}"),
        )


def shapes(setup: Setup) -> Rows:
    """Rate and bytes per unknown of each shape, as shares of the affine tetrahedron's

    Its own row gives GDOF/s per stage and bytes. The curved meshes have no affine element."""
    orders = setup.orders if setup.orders != ALL_ORDERS else [2, 3, 4]
    yield (
        *("Precision", "Kernel", "Elements"),
        *(f"{figure}, order {order}" for figure in ("Rate", "Bytes") for order in orders),
    )
    for precision, kernel in product(setup.precisions, setup.kernels):
        options = {"precision": precision, "kernel": kernel, "unknowns": setup.unknowns}
        yardstick: list[float] = []
        for geometry, element in product(("affine", "curved"), ("tet", "prism", "hex")):
            reports = [
                setup.bench(order=order, element=element, geometry=geometry, **options)
                for order in orders
            ]
            figures = [r[key] for key in ("gdof_per_s", "bytes_per_unknown") for r in reports]
            shares = [f"{a / b:.0%}" for a, b in zip(figures, yardstick, strict=False)]
            yardstick = yardstick or figures
            yield (
                precision,
                kernel,
                f"{geometry} {element}",
                *(shares or (f"{f:.3g}" for f in figures)),
            )


def device_bytes_in_use() -> int:
    """Over all cards and processes, so nothing else may start or stop meanwhile."""
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return MIB * sum(map(int, output_of(query).split()))


def watched_bench(setup: Setup, **options: object) -> tuple[Report, int]:
    """A benchmark's report and its peak bytes as the driver or the kernel counts them."""
    command = setup.command("bench", "--json", **options)
    on_gpu = setup.backend == "gpu"
    idle = peak = device_bytes_in_use() if on_gpu else 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while True:
            pid, status, usage = os.wait4(process.pid, os.WNOHANG if on_gpu else 0)
            if pid:
                break
            peak = max(peak, device_bytes_in_use())
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        return json.loads(
            process.communicate()[0]
        ), peak - idle if on_gpu else 1024 * usage.ru_maxrss


def memory(setup: Setup) -> Rows:
    """Memory in MiB at order 3 in double precision: the plan, and the peak seen from outside

    The peak also holds the CUDA context, or on the CPU the program, the mesh and the host's tables.
    The last column leaves out what is fixed, by comparing the growth from the smaller run."""
    yield (
        "Kernel",
        "Unknowns",
        "Workspace",
        "Bytes per unknown",
        "Plan",
        "Peak",
        "Peak ÷ plan, added",
    )
    large = setup.unknowns or (3e8 if setup.backend == "gpu" else 4e7)
    for kernel in setup.kernels:
        runs = [watched_bench(setup, kernel=kernel, unknowns=n) for n in (large // 4, large)]
        plans = [report["planned_bytes"] for report, _ in runs]
        growth = f"{(runs[1][1] - runs[0][1]) / (plans[1] - plans[0]):.3f}"
        for (report, peak), plan, last in zip(runs, plans, ("", growth), strict=True):
            unknowns, workspace = report["unknowns"], report["workspace_bytes"]
            yield (
                *(report["kernel"], f"{unknowns:.3g}", f"{workspace / MIB:.0f}"),
                *(f"{(plan - workspace) / unknowns:.2f}", plan // MIB, peak // MIB, last),
            )


def huge(setup: Setup) -> Rows:
    """More than 2³¹ unknowns, at order 3 in double precision"""
    yield "Kernel", "Unknowns", "GiB", "Set-up in s", "Steps", "GDOF/s", "Error"
    for kernel in setup.kernels:
        r = setup.bench(kernel=kernel, unknowns=setup.unknowns or 2.3e9)
        yield (
            *(r["kernel"], r["unknowns"], f"{r['peak_bytes'] / 2**30:.1f}"),
            *(
                f"{r['setup_seconds']:.1f}",
                r["steps"],
                f"{r['gdof_per_s']:.3g}",
                f"{r['error']:.1e}",
            ),
        )


def driven_cube(mesh: str, end: float) -> str:
    return f"""
mesh: {mesh}
unit: m
band: [100 MHz, 400 MHz]
boundaries: {{default: pec}}
sources:
  feed: {{dipole: {{at: [0.13, 0.22, 0.17], direction: [1, 2, 3]}}}}
time: {{end: {end}}}
outputs:
  probes: {{a: [0.1, 0.9, 0.9], b: [0.9, 0.1, 0.9], c: [0.9, 0.9, 0.1], d: [0.9, 0.8, 0.9]}}
"""


def startup(setup: Setup) -> Rows:
    """Seconds from an .h5 mesh to the first step, with a dipole and four probes"""
    yield "Elements", "Steps", "Set-up", "Whole process"
    r = setup.solve(driven_cube(json.dumps(str(setup.mesh("large")), ensure_ascii=False), 1e-15))
    yield r["elements"], r["steps"], f"{r['setup_seconds']:.2f}", f"{r['wall_seconds']:.2f}"


def latency(setup: Setup) -> Rows:
    """Microseconds a step on a small mesh at order 3, with a dipole and four probes"""
    yield "Precision", "Kernel", "Elements", "Steps", "µs"
    mesh = "{box: {min: [0, 0, 0], max: [1, 1, 1], cells: [7, 6, 4]}}"
    case = driven_cube(mesh, 4e-7 if setup.backend == "gpu" else 2e-8)
    for precision, kernel in product(setup.precisions, setup.kernels):
        r = setup.solve(case, precision=precision, kernel=kernel)
        microseconds = 1e6 * r["stepping_seconds"] / r["steps"]
        yield precision, r["kernel"], r["elements"], r["steps"], f"{microseconds:.1f}"


MEDIA = {
    "lossy": "sigma: 0.01",
    "tensor": "eps_r: [[2, 0.1, 0], [0.1, 3, 0], [0, 0, 1.5]]",
    "Debye": "debye: [{delta: 1, tau: 1 ns}]",
    "Drude": "drude: [{plasma: 1 GHz, damping: 100 MHz}]",
    "Lorentz": "lorentz: [{delta: 1, resonance: 1 GHz, damping: 100 MHz}]",
}


def driven_box(cells: list[int], end: float, walls: str, material: str, outputs: str) -> str:
    """Cells of 25 mm, a quarter of the shortest wavelength in vacuum."""
    size = [25 * count for count in cells]
    return f"""
mesh: {{box: {{min: [0, 0, 0], max: {size}, cells: {cells}}}}}
unit: mm
band: [1 GHz, 3 GHz]
materials: {{default: {{{material}}}}}
boundaries: {{{walls}}}
sources:
  feed: {{dipole: {{at: {[0.51 * length for length in size]}, direction: [1, 2, 3]}}}}
time: {{end: {end}}}
outputs: {{{outputs}}}
"""


def stage_seconds(report: Report) -> float:
    return float(report["stepping_seconds"] / (4 * report["steps"]))


def media(setup: Setup) -> Rows:
    """Rate per unknown at order 3, as a share of the vacuum's GDOF/s per stage

    The PML covers both sides of a slab, whose own elements are counted at the vacuum's rate."""
    yield "Precision", "vacuum", *MEDIA, "PML"
    side = 40 if setup.backend == "gpu" else 10
    for precision in setup.precisions:
        boxes = [([side] * 3, "default: pec", material) for material in ("", *MEDIA.values())]
        boxes.append(([3 * side, 3 * side, 1], "default: pec, zmin: pml, zmax: pml", ""))
        vacuum, *filled, slab = (
            setup.solve(driven_box(cells, 3e-9, walls, material, ""), precision=precision)
            for cells, walls, material in boxes
        )
        rate = vacuum["unknowns"] / stage_seconds(vacuum)
        inside = vacuum["unknowns"] / vacuum["elements"] * slab["elements"]
        layers = (slab["unknowns"] - inside) / (stage_seconds(slab) - inside / rate)
        others = [r["unknowns"] / stage_seconds(r) for r in filled]
        yield precision, f"{rate / 1e9:.3g}", *(f"{r / rate:.0%}" for r in (*others, layers))


def monitors(setup: Setup) -> Rows:
    """Microseconds a step in an open box, with 100 probes and a far field at 50 frequencies"""
    yield "Precision", "Elements", "Without", "With", "Cost"
    for precision, side in product(setup.precisions, (12, 32)):
        points = (f"p{i}: [{2.4 * side * (1 + i / 11)}, 20, {7 * side}]" for i in range(100))
        frequencies = [1e9 + 4e7 * i for i in range(50)]
        outputs = f"probes: {{{', '.join(points)}}}, far_field: {{frequencies: {frequencies}}}"
        plain, watched = (
            setup.solve(driven_box([side] * 3, 1e-8, "default: pml", "", o), precision=precision)
            for o in ("", outputs)
        )
        before, after = 4e6 * stage_seconds(plain), 4e6 * stage_seconds(watched)
        cost = f"{after / before - 1:.1%}"
        yield precision, plain["elements"], f"{before:.0f}", f"{after:.0f}", cost


FIGURES: dict[str, Callable[[Setup], Rows]] = {
    figure.__name__: figure
    for figure in (
        *(meshes, rates, unstructured, shapes, media, monitors),
        *(memory, huge, startup, latency),
    )
}


def print_figure(name: str, setup: Setup) -> None:
    """Each row appears as it is measured, so a run that is cut short loses little."""
    title, _, note = (FIGURES[name].__doc__ or "").partition("\n\n")
    print(f"### {title} ({setup.backend.upper()})\n")
    if note:
        print(" ".join(note.split()), end="\n\n")
    for index, row in enumerate(FIGURES[name](setup)):
        cells = [str(cell) for cell in row]
        print("|", " | ".join(cells), "|", flush=True)
        if index == 0:
            print("|---" * len(cells) + "|")
    print()


def parse_arguments() -> tuple[list[str], Setup]:
    build = HERE.parent / "build"
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{n:14}{str(f.__doc__).splitlines()[0]}" for n, f in FIGURES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("figures", nargs="+", choices=FIGURES, metavar="FIGURE", help="any of those below")
    add("--backend", choices=["cpu", "gpu"], default="gpu" if shutil.which("nvidia-smi") else "cpu")
    add("--orders", nargs="+", type=int, default=ALL_ORDERS, metavar="N")
    add("--precisions", nargs="+", choices=["double", "single"], default=["double", "single"])
    add("--kernels", nargs="+", choices=["auto", "fused", "cublas"], default=["auto"])
    add("--unknowns", type=float, help="for rates, shapes, memory and huge")
    add("--dgrun", type=Path, default=build / "dgrun")
    add("--meshes", type=Path, default=build / "meshes", help="where Gmsh's meshes are kept")
    options = vars(parser.parse_args())
    options["dgrun"] = options["dgrun"].resolve()
    return options.pop("figures"), Setup(**options)


def main() -> int:
    names, setup = parse_arguments()
    failures = 0
    for name in names:
        try:
            print_figure(name, setup)
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
