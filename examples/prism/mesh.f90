!> A box of triangular prisms: a triangulated rectangle, extruded in layers.
module prism_mesh
  implicit none
  private
  public :: make_mesh, noise

  integer, parameter, public :: dp = kind(1d0)
  real(dp), parameter, public :: box(3) = [0.030_dp, 0.024_dp, 0.018_dp]

  !> Equal cells; unequal triangles in equal layers; or unequal triangles in unequal layers.
  integer, parameter, public :: REGULAR = 1, LAYERED = 2, IRREGULAR = 3

  !> The corners of a triangle's edges. Corners are sorted by their numbers, so neighbours agree on
  !> the direction of an edge and no signs are needed.
  integer, parameter, public :: edge_ends(2, 3) = reshape([1, 2, 1, 3, 2, 3], [2, 3])

  !> Element t + triangles*(l - 1) is triangle t in layer l.
  type, public :: mesh
    integer :: triangles, layers
    real(dp), allocatable :: points(:, :), levels(:)
    integer, allocatable :: corners(:, :)
    integer, allocatable :: across(:, :), edge_across(:, :) !< (edge, triangle); 0 at a wall.
  end type

contains

  !> Repeatable, in [-1, 1).
  elemental real(dp) function noise(seed)
    integer, intent(in) :: seed
    noise = 2*modulo(1e4_dp*sin(real(seed, dp)), 1.0_dp) - 1
  end function

  subroutine make_mesh(cells, style, m)
    integer, intent(in) :: cells(3), style
    type(mesh), intent(out) :: m
    integer :: i, j, p, row
    real(dp) :: shift(2)
    row = cells(1) + 1
    m%triangles = 2*cells(1)*cells(2)
    m%layers = cells(3)
    allocate (m%points(2, row*(cells(2) + 1)), m%corners(3, m%triangles), m%levels(0:m%layers))
    do j = 0, cells(2)
      do i = 0, cells(1)
        p = 1 + i + row*j
        shift = merge(0.2_dp*noise([2*p, 2*p + 1]), 0.0_dp, &
          style /= REGULAR .and. [i, j] > 0 .and. [i, j] < cells(1:2))
        m%points(:, p) = ([i, j] + shift)*box(1:2)/cells(1:2)
        if (i == cells(1) .or. j == cells(2)) cycle
        m%corners(:, 2*(i + cells(1)*j) + 1) = [p, p + 1, p + row + 1]
        m%corners(:, 2*(i + cells(1)*j) + 2) = [p, p + row, p + row + 1]
      end do
    end do
    do i = 0, m%layers
      shift = merge(0.2_dp*noise(-i), 0.0_dp, style == IRREGULAR .and. i < m%layers .and. i > 0)
      m%levels(i) = (i + shift(1))*box(3)/m%layers
    end do
    call connect(m)
  end subroutine

  !> Each edge is filed under its lower end, where its other triangle finds it.
  subroutine connect(m)
    type(mesh), intent(inout) :: m
    integer, allocatable :: filed(:), owner(:, :, :)
    integer :: t, edge, i, ends(2)
    allocate (m%across(3, m%triangles), m%edge_across(3, m%triangles), source=0)
    allocate (filed(size(m%points, 2)), owner(2, 6, size(m%points, 2)), source=0)
    do t = 1, m%triangles
      do edge = 1, 3
        ends = m%corners(edge_ends(:, edge), t)
        do i = 1, filed(ends(1))
          associate (other_edge => owner(1, i, ends(1)), other => owner(2, i, ends(1)))
            if (m%corners(edge_ends(2, other_edge), other) /= ends(2)) cycle
            m%across(edge, t) = other
            m%edge_across(edge, t) = other_edge
            m%across(other_edge, other) = t
            m%edge_across(other_edge, other) = edge
          end associate
        end do
        filed(ends(1)) = filed(ends(1)) + 1
        owner(:, filed(ends(1)), ends(1)) = [edge, t]
      end do
    end do
  end subroutine
end module
