# The plasmon resonance of a gold nanosphere, from measured data:
#
#   gmsh -3 sphere.geo && dgrun sphere.yaml
#
# In cross_sections.csv the absorption then peaks at 1e-14 m^2, between 576 and 605 THz.
mesh: sphere.msh
unit: nm
order: 3
precision: single
band: [450 THz, 700 THz]
materials:
  air: {}
  gold: {table: gold.csv}
boundaries:
  outer: pml
sources:
  light:
    plane_wave: {direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  cross_sections:
    frequencies: [455 THz, 486 THz, 515 THz, 546 THz, 576 THz, 605 THz, 636 THz, 665 THz, 696 THz]
