// The space between a sphere of radius 1 and a cube of side 3, as six curved hexahedra.
//   gmsh -3 meshes/sphere.geo -o meshes/sphere.msh
Point(100) = {0, 0, 0};
x() = {-1, 1, 1, -1, -1, 1, 1, -1};
y() = {-1, -1, 1, 1, -1, -1, 1, 1};
z() = {-1, -1, -1, -1, 1, 1, 1, 1};
For v In {1:8}
  Point(v) = {x(v - 1) / Sqrt(3), y(v - 1) / Sqrt(3), z(v - 1) / Sqrt(3)};
  Point(10 + v) = {1.5 * x(v - 1), 1.5 * y(v - 1), 1.5 * z(v - 1)};
  Line(40 + v) = {v, 10 + v};
EndFor

from() = {1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4};
to() = {2, 3, 4, 1, 6, 7, 8, 5, 5, 6, 7, 8};
For e In {1:12}
  Circle(e) = {from(e - 1), 100, to(e - 1)};
  Line(20 + e) = {10 + from(e - 1), 10 + to(e - 1)};
  Curve Loop(20 + e) = {e, 40 + to(e - 1), -20 - e, -40 - from(e - 1)};
  Surface(20 + e) = {20 + e};
EndFor

edges() = {1, 2, 3, 4, 5, 6, 7, 8, 1, 10, -5, -9, 2, 11, -6, -10, 3, 12, -7, -11, 4, 9, -8, -12};
For f In {1:6}
  For i In {0:3}
    inner(i) = edges(4 * f - 4 + i);
    sides(i) = 20 + Fabs(inner(i));
    outer(i) = sides(i) * inner(i) / Fabs(inner(i));
  EndFor
  Curve Loop(f) = {inner()};
  Surface(f) = {f} In Sphere {100};
  Curve Loop(10 + f) = {outer()};
  Plane Surface(10 + f) = {10 + f};
  Surface Loop(f) = {f, 10 + f, sides()};
  Volume(f) = {f};
EndFor

Transfinite Curve {:} = 2;
Transfinite Surface {:};
Recombine Surface {:};
Transfinite Volume {:};
Physical Volume("air") = {1:6};
Physical Surface("ball") = {1:6};
Physical Surface("outer") = {11:16};
Mesh.ElementOrder = 4;
