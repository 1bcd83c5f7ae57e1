# The radar cross-section of a metal sphere of radius 1 m, lit from below:
#   dgrun examples/radar.yaml
# rcs.csv holds its bistatic pattern in the planes of E (phi = 0) and of H (phi = 90). At 47.713 MHz
# a wavelength just goes round the sphere, and Mie's series gives an echo (theta = 180) of 11.43 m^2.
mesh: ../meshes/sphere.msh
unit: m
order: 4
band: [15 MHz, 85 MHz]
boundaries:
  ball: pec
  outer: pml
sources:
  radar:
    plane_wave: {direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  rcs:
    frequencies: [30 MHz, 47.713 MHz, 70 MHz]
    theta: [0, 30, 60, 90, 120, 150, 180]
    phi: [0, 90]
  cross_sections: {}
