!> A small edge-element code on triangular prisms, with its own time loop and the same loop on
!> dgmaxwell. docs/porting.md walks through it.
program prism
  use dgmaxwell
  use prism_bench
  use prism_checks
  use prism_mesh, only: REGULAR, LAYERED, IRREGULAR
  implicit none
  type(dgm_context) :: context
  integer :: elements, status, i
  character(32) :: word

  call dgm_context_create(context)
  select case (argument(1))
  case ('agreement')
    call check_agreement(context, options_of(argument(2)))
  case ('frequency')
    call check_frequency(context, options_of(argument(2)))
  case ('bench')
    word = argument(2)
    read (word, *, iostat=status) elements
    if (status /= 0) call explain()
    call run_bench(context, [(options_of(argument(i)), i=4, max(4, command_argument_count()))], &
      elements, style_of(argument(3)))
  case default
    call explain()
  end select
  call dgm_context_destroy(context)

contains

  character(32) function argument(number)
    integer, intent(in) :: number
    call get_command_argument(number, argument)
  end function

  subroutine explain()
    print '(a)', 'usage: prism agreement [PATH]', '       prism frequency [PATH]', &
      '       prism bench ELEMENTS regular|layered|irregular [PATH ...]', &
      'PATH is auto, cpu, fused or cublas; with 32 appended, in single precision.'
    stop 2
  end subroutine

  integer function style_of(name)
    character(*), intent(in) :: name
    style_of = REGULAR
    if (name == 'layered') style_of = LAYERED
    if (name == 'irregular') style_of = IRREGULAR
    if (style_of == REGULAR .and. name /= 'regular') call explain()
  end function

  type(dgm_options) function options_of(path) result(options)
    character(*), intent(in) :: path
    select case (path)
    case ('', 'auto', 'auto32')
    case ('cpu', 'cpu32')
      options%backend = DGM_BACKEND_CPU
    case ('fused', 'fused32')
      options = dgm_options(DGM_BACKEND_GPU, DGM_KERNEL_FUSED)
    case ('cublas', 'cublas32')
      options = dgm_options(DGM_BACKEND_GPU, DGM_KERNEL_CUBLAS)
    case default
      call explain()
    end select
    if (index(path, '32') > 0) options%precision = DGM_SINGLE
  end function
end program
