// A unit cube of unstructured tetrahedra:  gmsh -3 -setnumber tetrahedra 1e6 box.geo
SetFactory("OpenCASCADE");
DefineConstant[tetrahedra = 1e6];
Box(1) = {0, 0, 0, 1, 1, 1};
Physical Volume("box") = {1};
size = (4.4 / tetrahedra) ^ (1 / 3);  // Gmsh puts about 4.4 into a cube of this side.
Mesh.MeshSizeMin = size;
Mesh.MeshSizeMax = size;
