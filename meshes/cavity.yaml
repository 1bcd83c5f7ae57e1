# The recipe of cavity.h5, which embeds this case:
#   dgrun convert meshes/cavity.yaml meshes/cavity.h5
mesh: {box: {min: [0, 0, 0], max: [100, 70, 40], cells: [4, 3, 2], element: tet}}
unit: mm
order: 4
band: [2 GHz, 4.4 GHz]
boundaries:
  default: pec
outputs:
  resonances: {}
