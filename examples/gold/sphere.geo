// A sphere of radius 40 nm in a cube of air.
SetFactory("OpenCASCADE");
radius = 40;
half = 2 * radius;
Sphere(1) = {0, 0, 0, radius};
Box(2) = {-half, -half, -half, 2 * half, 2 * half, 2 * half};
BooleanDifference(3) = {Volume{2}; Delete;}{Volume{1};};
Physical Volume("gold") = {1};
Physical Volume("air") = {3};
Physical Surface("outer") = CombinedBoundary{Volume{1, 3};};
MeshSize{PointsOf{Volume{3};}} = 1.4 * radius;
MeshSize{PointsOf{Volume{1};}} = 0.5 * radius;
Mesh.ElementOrder = 3;
