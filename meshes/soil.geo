// Air over soil, in metres. To make soil.msh: gmsh -3 soil.geo
SetFactory("OpenCASCADE");
Box(1) = {-150, -150, -50, 500, 300, 50};
Box(2) = {-150, -150, 0, 500, 300, 750};
Coherence;
Physical Volume("soil") = {1};
Physical Volume("air") = {2};

// Waves are shortest in the soil.
Field[1] = MathEval;
Field[1].F = "Min(42 + Max(z, 0) / 6, 90)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
