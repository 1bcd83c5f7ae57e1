!> Discontinuous Galerkin with lowest-order edge elements, in a metal box. With [u] the jump to the
!> neighbour, t the tangential part and Ms the port's magnetic current, for each basis function w
!>
!>   eps (w, dE/dt) =  (w, curl H) + <w, n x [H] + [E]t / Z> / 2
!>   mu  (w, dH/dt) = -(w, curl E) - <w, n x [E] - [H]t Z> / 2 - <w, Ms>.
!>
!> An unknown is a field's line integral along an edge: 1 to 3 are the bottom edges, 4 to 6 the top
!> ones and 7 to 9 the upright ones. Faces 1 to 3 are the sides, 4 is the bottom and 5 the top.
module prism_model
  use prism_mesh
  implicit none
  private
  public :: make_model, port_signal, edge_of

  real(dp), parameter, public :: pi = acos(-1.0_dp), c0 = 299792458.0_dp
  real(dp), parameter, public :: mu0 = 1.25663706127e-6_dp, z0 = mu0*c0, eps0 = 1/(z0*c0)
  real(dp), parameter, public :: carrier = 8e9_dp, width = 4e-11_dp, delay = 4*width

  !> In the names of the fluxes, `eh` acts on H in the equation of E, and so on.
  type, public :: model
    integer :: elements
    real(dp), allocatable :: eps(:)
    real(dp), allocatable, dimension(:, :, :) :: inverse_mass, curl             !< (9, 9, elements)
    real(dp), allocatable, dimension(:, :, :) :: own_ee, own_eh, own_he, own_hh !< (9, 9, elements)
    real(dp), allocatable, dimension(:, :, :) :: far_ee, far_eh, far_he, far_hh !< (9, 8, elements)
    !> (9, 8, elements): where in E(9, elements) each row finds the 4 values of the neighbour on
    !> either of its faces; 0 for none.
    integer, allocatable :: far_edges(:, :, :)
    integer, allocatable :: port_elements(:), port_edges(:, :) !< The 3 recorded edges of each.
    real(dp), allocatable :: port_current(:, :)                !< (9, port elements): -<w, Ms>.
  end type

  type :: prism
    real(dp) :: corners(3, 3), gradients(3, 3), area, height
  end type

  real(dp), parameter :: up(3) = [0, 0, 1], gauss(2) = 0.5_dp + [-0.5_dp, 0.5_dp]/sqrt(3.0_dp)

contains

  real(dp) function port_signal(t)
    real(dp), intent(in) :: t
    port_signal = exp(-((t - delay)/width)**2)*cos(2*pi*carrier*(t - delay))
  end function

  !> The ends of an element's edge.
  function edge_of(m, k, edge) result(ends)
    type(mesh), intent(in) :: m
    integer, intent(in) :: k, edge
    real(dp) :: ends(3, 2)
    integer :: t, layer
    t = modulo(k - 1, m%triangles) + 1
    layer = (k - 1)/m%triangles + 1
    if (edge <= 6) then
      ends(1:2, :) = m%points(:, m%corners(edge_ends(:, modulo(edge - 1, 3) + 1), t))
      ends(3, :) = m%levels(layer - 1 + (edge - 1)/3)
    else
      ends(1:2, :) = spread(m%points(:, m%corners(edge - 6, t)), 2, 2)
      ends(3, :) = m%levels(layer - 1:layer)
    end if
  end function

  subroutine make_model(m, filled, p)
    type(mesh), intent(in) :: m
    logical, intent(in) :: filled !< With a permittivity of its own in each element.
    type(model), intent(out) :: p
    integer :: k, n
    n = m%triangles*m%layers
    p%elements = n
    allocate (p%eps(n), p%inverse_mass(9, 9, n), p%curl(9, 9, n), p%far_edges(9, 8, n))
    allocate (p%own_ee(9, 9, n), p%own_eh(9, 9, n), p%own_he(9, 9, n), p%own_hh(9, 9, n))
    allocate (p%far_ee(9, 8, n), p%far_eh(9, 8, n), p%far_he(9, 8, n), p%far_hh(9, 8, n))
    !$omp parallel do
    do k = 1, n
      p%eps(k) = eps0*merge(2.5_dp + noise(k), 1.0_dp, filled)
      call integrate_volume(prism_of(m, k), p%inverse_mass(:, :, k), p%curl(:, :, k))
      call integrate_faces(m, k, p)
    end do
    call make_port(m, p)
  end subroutine

  pure function cross(a, b)
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: cross(3)
    cross = [a(2)*b(3) - a(3)*b(2), a(3)*b(1) - a(1)*b(3), a(1)*b(2) - a(2)*b(1)]
  end function

  type(prism) function prism_of(m, k) result(g)
    type(mesh), intent(in) :: m
    integer, intent(in) :: k
    real(dp) :: ends(3, 2), twice_area
    integer :: i
    do i = 1, 3
      ends = edge_of(m, k, 6 + i)
      g%corners(:, i) = ends(:, 1)
    end do
    g%height = ends(3, 2) - ends(3, 1)
    associate (x => g%corners)
      twice_area = dot_product(up, cross(x(:, 2) - x(:, 1), x(:, 3) - x(:, 1)))
      do i = 1, 3
        g%gradients(:, i) = cross(up, x(:, modulo(i + 1, 3) + 1) - x(:, modulo(i, 3) + 1))
      end do
    end associate
    g%gradients = g%gradients/twice_area
    g%area = abs(twice_area)/2
  end function

  !> The basis and its curl at the barycentric coordinates `at` and the share `z` of the height.
  subroutine basis(g, at, z, w, curl)
    type(prism), intent(in) :: g
    real(dp), intent(in) :: at(3), z
    real(dp), intent(out) :: w(3, 9), curl(3, 9)
    real(dp) :: whitney(3), spin(3), slope(3)
    integer :: i
    do i = 1, 3
      associate (a => edge_ends(1, i), b => edge_ends(2, i))
        whitney = at(a)*g%gradients(:, b) - at(b)*g%gradients(:, a)
        spin = 2*cross(g%gradients(:, a), g%gradients(:, b))
      end associate
      slope = cross(up, whitney)/g%height
      w(:, i) = (1 - z)*whitney
      w(:, 3 + i) = z*whitney
      w(:, 6 + i) = at(i)*up/g%height
      curl(:, i) = (1 - z)*spin - slope
      curl(:, 3 + i) = z*spin + slope
      curl(:, 6 + i) = cross(g%gradients(:, i), up)/g%height
    end do
  end subroutine

  !> The barycentric coordinates of the point a share `s` along a triangle's edge.
  function on_edge(edge, s) result(at)
    integer, intent(in) :: edge
    real(dp), intent(in) :: s
    real(dp) :: at(3)
    at = 0
    at(edge_ends(:, edge)) = [1 - s, s]
  end function

  subroutine integrate_volume(g, inverse_mass, curl_matrix)
    type(prism), intent(in) :: g
    real(dp), intent(out) :: inverse_mass(9, 9), curl_matrix(9, 9)
    real(dp) :: w(3, 9), curl(3, 9), both(9, 18)
    integer :: i, j
    both = 0
    curl_matrix = 0
    do j = 1, 2
      do i = 1, 3
        call basis(g, on_edge(i, 0.5_dp), gauss(j), w, curl)
        both(:, :9) = both(:, :9) + g%area*g%height/6*matmul(transpose(w), w)
        curl_matrix = curl_matrix + g%area*g%height/6*matmul(transpose(w), curl)
      end do
    end do
    do i = 1, 9 ! Gauss-Jordan; the mass matrix is positive definite and needs no pivoting.
      both(i, 9 + i) = 1
      both(i, :) = both(i, :)/both(i, i)
      do j = 1, 9
        if (j /= i) both(j, :) = both(j, :) - both(j, i)*both(i, :)
      end do
    end do
    inverse_mass = both(:, 10:)
  end subroutine

  !> In the order in which the neighbour lists them too. A triangle's fourth is 0.
  function face_edges(face) result(edges)
    integer, intent(in) :: face
    integer :: edges(4)
    if (face <= 3) then
      edges = [face, 3 + face, 6 + edge_ends(:, face)]
    else
      edges = [3*(face - 4) + [1, 2, 3], 0]
    end if
  end function

  !> <w_i, n x w_j> / 2 and <w_i, w_j tangential> / 2 for the n edges of a face.
  subroutine integrate_face(g, face, n, turned, tangential)
    type(prism), intent(in) :: g
    integer, intent(in) :: face, n
    real(dp), intent(out) :: turned(n, n), tangential(n, n)
    real(dp) :: w(3, 9), curl(3, 9), normal(3), weight, n_cross_w(3, 4)
    integer :: edges(4), q, i
    edges = face_edges(face)
    turned = 0
    tangential = 0
    do q = 1, n
      if (face <= 3) then
        call basis(g, on_edge(face, gauss((q + 1)/2)), gauss(modulo(q, 2) + 1), w, curl)
        normal = -g%gradients(:, 4 - face)/norm2(g%gradients(:, 4 - face))
        weight = g%area*norm2(g%gradients(:, 4 - face))*g%height/4
      else
        call basis(g, on_edge(q, 0.5_dp), face - 4.0_dp, w, curl)
        normal = (2*face - 9)*up
        weight = g%area/6
      end if
      do i = 1, n
        n_cross_w(:, i) = cross(normal, w(:, edges(i)))
      end do
      turned = turned + weight*matmul(transpose(w(:, edges(:n))), n_cross_w(:, :n))
      tangential = tangential + weight*matmul(transpose(n_cross_w(:, :n)), n_cross_w(:, :n))
    end do
  end subroutine

  !> The element behind a face, 0 at a wall, and its own number of that face.
  subroutine find_neighbour(m, k, face, other, other_face)
    type(mesh), intent(in) :: m
    integer, intent(in) :: k, face
    integer, intent(out) :: other, other_face
    integer :: t
    t = modulo(k - 1, m%triangles) + 1
    if (face <= 3) then
      other = merge(k - t + m%across(face, t), 0, m%across(face, t) > 0)
      other_face = m%edge_across(face, t)
    else
      other = k + (2*face - 9)*m%triangles
      if (other < 1 .or. other > m%triangles*m%layers) other = 0
      other_face = 9 - face
    end if
  end subroutine

  subroutine integrate_faces(m, k, p)
    type(mesh), intent(in) :: m
    integer, intent(in) :: k
    type(model), intent(inout) :: p
    real(dp) :: turned(9, 9, 2), tangential(9, 9, 2), far_turned(9, 8), far_tangential(9, 8)
    real(dp) :: a(4, 4), b(4, 4)
    integer :: face, n, i, other, other_face, side, edges(4), other_edges(4), used(9)
    turned = 0 ! Of the inner faces, then of the walls.
    tangential = 0
    far_turned = 0
    far_tangential = 0
    p%far_edges(:, :, k) = 0
    used = 0
    do face = 1, 5
      n = merge(4, 3, face <= 3)
      edges = face_edges(face)
      call integrate_face(prism_of(m, k), face, n, a(:n, :n), b(:n, :n))
      call find_neighbour(m, k, face, other, other_face)
      side = merge(1, 2, other > 0)
      turned(edges(:n), edges(:n), side) = turned(edges(:n), edges(:n), side) + a(:n, :n)
      tangential(edges(:n), edges(:n), side) = tangential(edges(:n), edges(:n), side) + b(:n, :n)
      if (other > 0) other_edges = face_edges(other_face)
      do i = 1, n
        associate (row => edges(i), first => used(edges(i)) + 1, last => used(edges(i)) + n)
          if (other > 0) then
            far_turned(row, first:last) = a(i, :n)
            far_tangential(row, first:last) = b(i, :n)
            p%far_edges(row, first:last, k) = 9*(other - 1) + other_edges(:n)
          end if
          used(row) = used(row) + 4
        end associate
      end do
    end do
    ! At a metal wall [E] = -2 E and [H] = 0.
    p%own_ee(:, :, k) = -(tangential(:, :, 1) + 2*tangential(:, :, 2))/z0
    p%own_eh(:, :, k) = -turned(:, :, 1)
    p%own_he(:, :, k) = turned(:, :, 1) + 2*turned(:, :, 2)
    p%own_hh(:, :, k) = -tangential(:, :, 1)*z0
    p%far_ee(:, :, k) = far_tangential/z0
    p%far_eh(:, :, k) = far_turned
    p%far_he(:, :, k) = -far_turned
    p%far_hh(:, :, k) = far_tangential*z0
  end subroutine

  !> The port is the middle of the floor, with the current of a rectangular guide's lowest mode.
  subroutine make_port(m, p)
    type(mesh), intent(in) :: m
    type(model), intent(inout) :: p
    type(prism) :: g
    real(dp) :: w(3, 9), curl(3, 9), x(3)
    logical, allocatable :: inside(:)
    integer :: t, i, q
    allocate (inside(m%triangles))
    do t = 1, m%triangles
      inside(t) = all(abs(sum(m%points(:, m%corners(:, t)), 2)/3/box(1:2) - 0.5_dp) < 0.25_dp)
    end do
    p%port_elements = pack([(t, t=1, m%triangles)], inside)
    allocate (p%port_edges(3, count(inside)), p%port_current(9, count(inside)))
    p%port_current = 0
    do i = 1, count(inside)
      p%port_edges(:, i) = 9*(p%port_elements(i) - 1) + [1, 2, 3]
      g = prism_of(m, p%port_elements(i))
      do q = 1, 3
        call basis(g, on_edge(q, 0.5_dp), 0.0_dp, w, curl)
        x = matmul(g%corners, on_edge(q, 0.5_dp))
        p%port_current(:, i) = p%port_current(:, i) + g%area/3*w(1, :)*cos(2*pi*x(1)/box(1))
      end do
    end do
  end subroutine
end module
