# A lightning return stroke of 30 kA over lossy soil:
#   dgrun examples/lightning.yaml
# The current climbs the channel at 0.43 c and decays with height. probes.csv holds the fields 200 m
# away: on a power line, where the soil's loss makes the horizontal Ex, and on a buried cable.
mesh: ../meshes/soil.msh
unit: m
order: 4
materials:
  air: {}
  soil: {eps_r: 10, sigma: 1 mS/m}
boundaries:
  default: pml
sources:
  stroke:
    line: {path: [[0, 0, 0], [0, 0, 700]], speed: 0.43 c, decay: 2 km}
    waveform:
      heidler: [{amplitude: 34 kA, rise: 1.8 us, decay: 95 us, n: 2}]
time: {end: 6 us}
outputs:
  probes:
    line: [200, 0, 10]
    cable: [200, 0, -1]
