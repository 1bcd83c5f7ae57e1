#!/usr/bin/env python3
"""Measure how near to a dipole a probe stays within 1% of the exact field.

A dipole radiates a short pulse in a metal cube, where its images give the exact field. Probes
surround it on spheres. Distances are in element sizes, as the plan counts them: that at the
dipole or at the probe, whichever is longer.
Needs NumPy, and Gmsh for the unstructured mesh.
"""

import argparse
import itertools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

LIGHT_SPEED = 299792458.0
IMPEDANCE = 376.730313412
TOLERANCE = 0.01
DIRECTION = np.array([0.48, 0.6, 0.64])
SPHERES, PROBES_PER_SPHERE = 16, 60

# By order: the cells along the cube, and the shortest wavelength of the pulse in cells. The mesh
# resolves that wave to well within the tolerance, so what remains is the error of the source.
CELLS = {1: 28, 2: 12, 3: 8, 4: 7, 5: 6, 6: 6, 7: 6, 8: 6}
# Errors in prisms and hexahedra run along their rows, which must reach well beyond the clearance.
WIDER_CELLS = {1: 60, 2: 26, 3: 18, 4: 14, 5: 12, 6: 10, 7: 10, 8: 10}
WAVELENGTH = {1: 40, 2: 16, 3: 8.4, 4: 6.3, 5: 5, 6: 4.2, 7: 3.6, 8: 3.2}

# Barycentric coordinates in the corner of an element near the middle of the cube.
POSITIONS = {
    "inside": (0.13, 0.22, 0.29, 0.36),
    "face": (0, 0.27, 0.33, 0.4),
    "edge": (0, 0, 0.42, 0.58),
    "vertex": (0, 0, 0, 1),
}


@dataclass
class Shape:
    gmsh_types: tuple[int, int]  # Straight, and with a node on each edge.
    edges: str  # Their vertices, in Gmsh's order of those nodes.
    directions: tuple[str, ...]  # Sets of edges; the longest mean is the element's size.
    corner: list[int]  # The vertices of a tetrahedron whose last three lie on a face.
    cutting: str  # Of a cell, whose corners' bits are x, y and z; as from the box mesher.


TET = Shape(
    (4, 11),
    "01 12 20 30 32 31",
    ("01 12 20 30 32 31",),
    [0, 1, 2, 3],
    "0137 0157 0237 0267 0457 0467",
)
PRISM = Shape(
    (6, 18),
    "01 02 03 12 14 25 34 35 45",
    ("01 12 20 34 45 53", "03 14 25"),
    [1, 2, 3, 0],
    "013457 032476",
)
HEX = Shape(
    (5, 17),
    "01 03 04 12 15 23 26 37 45 47 56 67",
    ("01 32 45 76", "03 12 47 56", "04 15 26 37"),
    [1, 3, 4, 0],
    "01324576",
)


def digits(words: str) -> NDArray[np.int64]:
    return np.array([[int(digit) for digit in word] for word in words.split()])


@dataclass
class Mesh:
    """The cube from 0 to `side` metres, in cells of about one metre."""

    side: int
    shape: Shape
    elements: Array  # [element, vertex, xyz], before they are bent.
    is_curved: bool = False

    def bend(self, points: Array) -> Array:
        """Waves of about four cells, which keep the cube's walls flat."""
        along = np.sin(np.pi * (self.side // 2) * points / self.side)
        across = np.sin(1.5 * np.roll(points, 1, axis=-1) + 1)
        return np.array(points + 0.15 * self.is_curved * along * across)


@dataclass
class Trial:
    mesh: Mesh
    order: int
    at: Array
    duration: float  # Of the pulse, in metres of light travel.
    # Lower elements get an all but equal material: it cuts the dipole's spread, not the fields.
    floor: float = -np.inf


def box_mesh(side: int, _folder: Path, shape: Shape, is_curved: bool = False) -> Mesh:
    steps = digits(shape.cutting)[..., None] >> np.arange(3) & 1
    corners = np.array(list(itertools.product(range(side), repeat=3)), dtype=float)
    elements = (corners[:, None, None] + steps).reshape(-1, *steps.shape[1:])
    return Mesh(side, shape, elements, is_curved)


def gmsh_mesh(side: int, folder: Path) -> Mesh:
    recipe, path = folder / "cube.geo", folder / f"cube{side}.msh"
    recipe.write_text(
        f'SetFactory("OpenCASCADE"); Box(1) = {{0, 0, 0, {side}, {side}, {side}}};\n'
        "Physical Volume(1) = {1}; Mesh.MeshSizeMin = 1; Mesh.MeshSizeMax = 1;\n"
    )
    subprocess.run(["gmsh", "-3", "-v", "1", "-format", "msh22", recipe, "-o", path], check=True)
    lines = path.read_text().splitlines()
    nodes, elements = (
        np.loadtxt(lines[lines.index(f"${name}") + 2 : lines.index(f"$End{name}")])
        for name in ("Nodes", "Elements")
    )
    return Mesh(side, TET, nodes[elements[:, -4:].astype(int) - 1, 1:])


def place(mesh: Mesh, position: str) -> Array:
    middle = mesh.side / 2
    if position in ("wall", "near wall"):
        return np.array([middle + 0.13, middle + 0.29, 0 if position == "wall" else 0.35])
    weights = np.array(POSITIONS["inside" if position == "interface" else position])
    points = weights @ mesh.elements[:, mesh.shape.corner]
    return mesh.bend(points[np.linalg.norm(points - middle, axis=1).argmin()])


def size_at(mesh: Mesh, points: Array) -> Array:
    """That of the first tetrahedron that holds each point, or else of the nearest element."""
    vertices = mesh.bend(mesh.elements)
    edges = (np.diff(vertices[:, digits(ends)], axis=2) for ends in mesh.shape.directions)
    sizes: Array = np.max([np.linalg.norm(e, axis=3).mean((1, 2)) for e in edges], axis=0)
    if np.ptp(sizes) < 1e-9:
        return np.full(len(points), sizes[0])
    if mesh.shape != TET or mesh.is_curved:
        middles = vertices.mean(1)
        return sizes[[np.linalg.norm(middles - p, axis=1).argmin() for p in points]]
    duals = (
        np.linalg.inv(np.concatenate([vertices, np.ones((len(sizes), 4, 1))], 2))
        .transpose(1, 2, 0)
        .reshape(4, -1)
    )
    return sizes[
        [((np.append(p, 1) @ duals).reshape(4, -1).min(0) > -1e-9).argmax() for p in points]
    ]


def sphere(turn: float) -> Array:
    """Evenly spread directions."""
    index = np.arange(PROBES_PER_SPHERE) + 0.5
    z, angle = 1 - 2 * index / PROBES_PER_SPHERE, np.pi * (1 + 5**0.5) * index + turn
    return np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], 1)


def moment(travel: Array, duration: float) -> tuple[Array, Array, Array]:
    """The charge moment sin^6, and its first two derivatives by light travel."""
    rate = np.pi / duration
    sine, cosine = (f(rate * np.clip(travel, 0, duration)) for f in (np.sin, np.cos))
    fourth = (sine * sine) ** 2
    return (
        fourth * sine**2,
        6 * rate * fourth * sine * cosine,
        6 * rate**2 * fourth * (5 - 6 * sine**2),
    )


def images(trial: Trial, reach: float) -> Iterator[tuple[Array, Array]]:
    """The places and directions of the dipole and those of its images that are within reach."""
    side = trial.mesh.side
    count = int(reach / side) + 1
    for cell in map(np.array, itertools.product(range(-count, count + 1), repeat=3)):
        mirror = 1 - 2 * (cell % 2)
        at = side * (cell + 0.5) + mirror * (trial.at - side / 2)
        if np.linalg.norm(at - np.clip(at, 0, side)) < reach:
            yield at, DIRECTION * mirror * mirror.prod()


def exact_fields(trial: Trial, probes: Array, travel: Array) -> Array:
    """[time, probe, E or H, xyz]"""
    fields: Array = np.zeros((len(travel), len(probes), 2, 3))
    for at, direction in images(trial, travel[-1]):
        r = np.linalg.norm(probes - at, axis=1, keepdims=True)
        n = (probes - at) / r
        p, dp, ddp = moment(travel[:, None, None] - r, trial.duration)
        along = n * (n @ direction)[:, None]
        fields[:, :, 0] += (p / r**3 + dp / r**2) * (3 * along - direction) + ddp / r * (
            along - direction
        )
        fields[:, :, 1] += (dp / r**2 + ddp / r) * np.cross(direction, n)
    fields[:, :, 0] *= IMPEDANCE
    return fields / (4 * np.pi)


def write_mesh(trial: Trial, path: Path) -> None:
    mesh = trial.mesh
    places = mesh.elements
    if mesh.is_curved:
        places = np.concatenate([places, places[:, digits(mesh.shape.edges)].mean(2)], axis=1)
    straight, indices = np.unique(places.reshape(-1, 3), axis=0, return_inverse=True)
    nodes, kind = mesh.bend(straight), mesh.shape.gmsh_types[mesh.is_curved]
    regions = 1 + (mesh.elements[:, :, 2].mean(1) < trial.floor)
    lines = ["$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes", str(len(nodes))]
    lines += [f"{i + 1} {x!r} {y!r} {z!r}" for i, (x, y, z) in enumerate(nodes.tolist())]
    lines += ["$EndNodes\n$Elements", str(len(regions))]
    rows = np.column_stack([regions, regions, indices.reshape(len(regions), -1) + 1]).tolist()
    lines += [f"{i + 1} {kind} 2 {' '.join(map(str, row))}" for i, row in enumerate(rows)]
    path.write_text("\n".join(lines) + "\n$EndElements\n")


def run(trial: Trial, probes: Array, end: float, dgrun: list[str], folder: Path) -> Array:
    """The rows of probes.csv."""
    travel = np.linspace(0, trial.duration, 400)
    table = np.stack([travel / LIGHT_SPEED, moment(travel, trial.duration)[1]], 1)
    np.savetxt(folder / "current.csv", table, delimiter=",", header="t,value", comments="")
    write_mesh(trial, folder / "mesh.msh")
    listed = "".join(f"    p{i}: {probe.tolist()}\n" for i, probe in enumerate(probes))
    lower = ", 2: {eps_r: 1.000000001}" if trial.floor > 0 else ""
    (folder / "case.yaml").write_text(
        f"mesh: mesh.msh\nunit: m\norder: {trial.order}\nmaterials: {{1: {{}}{lower}}}\n"
        "boundaries: {default: pec}\nsources:\n  feed:\n    waveform: {table: current.csv}\n"
        f"    dipole: {{at: {trial.at.tolist()}, direction: {DIRECTION.tolist()}}}\n"
        f"time: {{end: {end / LIGHT_SPEED:.6e}}}\noutputs:\n  probes:\n{listed}"
    )
    command = [*dgrun, f"{folder}/case.yaml", "-o", f"{folder}/results", "--overwrite", "--quiet"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return np.loadtxt(folder / "results/probes.csv", delimiter=",", skiprows=1)


def probe_errors(trial: Trial, dgrun: list[str], folder: Path) -> tuple[Array, Array]:
    """Each probe's distance, and its worst error of E or H over the field's peak on its sphere."""
    radii = np.geomspace(0.25 * CELLS[trial.order], 0.65 * trial.mesh.side, SPHERES)
    spheres = np.array([sphere(turn) for turn in range(SPHERES)])
    if trial.mesh.shape != TET:  # Their errors run along the rows of the mesh.
        spheres[:, 4::10] = np.concatenate([np.eye(3), -np.eye(3)])
    probes = (trial.at + radii[:, None, None] * spheres).reshape(-1, 3)
    inside = ((probes > 0) & (probes < trial.mesh.side)).all(1)
    probes, on_sphere = probes[inside], np.repeat(np.arange(SPHERES), PROBES_PER_SPHERE)[inside]
    rows = run(trial, probes, 0.75 * trial.duration + radii[-1], dgrun, folder)
    rows = rows[:: max(len(rows) // 25, 1)]
    exact = exact_fields(trial, probes, LIGHT_SPEED * rows[:, 0])
    error, peak = (
        np.linalg.norm(f, axis=3).max(0) for f in (rows[:, 1:].reshape(exact.shape) - exact, exact)
    )
    sphere_peak = np.array([peak[on_sphere == s].max(0) for s in range(SPHERES)])
    size = np.maximum(size_at(trial.mesh, trial.at[None]), size_at(trial.mesh, probes))
    return radii[on_sphere] / size, (error / sphere_peak[on_sphere]).max(1)


def clearance(distances: Array, errors: Array) -> float:
    """The distance of the farthest wrong probe; infinite if too few lie beyond it to tell."""
    farthest = distances[errors > TOLERANCE].max(initial=distances.min())
    return farthest if (distances > farthest).sum() >= PROBES_PER_SPHERE / 2 else np.inf


def main() -> None:
    positions = [*POSITIONS, "near wall", "wall", "interface"]
    meshers: dict[str, Callable[[int, Path], Mesh]] = {
        "box": partial(box_mesh, shape=TET),
        "gmsh": gmsh_mesh,
        "prism": partial(box_mesh, shape=PRISM),
        "hex": partial(box_mesh, shape=HEX),
        "curved-tet": partial(box_mesh, shape=TET, is_curved=True),
        "curved-hex": partial(box_mesh, shape=HEX, is_curved=True),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, nargs="+", choices=CELLS, default=list(CELLS))
    parser.add_argument("--meshes", nargs="+", choices=meshers, default=list(meshers))
    parser.add_argument("--positions", nargs="+", choices=positions, default=positions)
    parser.add_argument("dgrun", nargs="+", help="the program and its options, after --")
    arguments = parser.parse_args()
    print("order  mesh      " + "".join(f"{position:>11}" for position in arguments.positions))
    with tempfile.TemporaryDirectory() as name:
        for order, kind in itertools.product(arguments.orders, arguments.meshes):
            cells = WIDER_CELLS if kind.endswith(("prism", "hex")) else CELLS
            mesh = meshers[kind](cells[order], Path(name))
            print(f"{order:5}  {kind:10}", end="")
            for position in arguments.positions:
                # The current's spectrum falls to a tenth at 3.2 periods in the pulse's duration.
                trial = Trial(mesh, order, place(mesh, position), 3.2 * WAVELENGTH[order])
                if position == "interface":
                    trial.floor = trial.at[2] - 0.3 if kind == "gmsh" else np.floor(trial.at[2])
                print(
                    f"{clearance(*probe_errors(trial, arguments.dgrun, Path(name))):11.2f}",
                    end="",
                    flush=True,
                )
            print()


if __name__ == "__main__":
    main()
