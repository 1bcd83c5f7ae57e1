!> The one module that programs use. The C headers say what each call does, and docs/fortran.md how
!> its Fortran form follows from that.
module dgmaxwell
  use dgmaxwell_case
  use dgmaxwell_chunk
  use dgmaxwell_context
  use dgmaxwell_coupled
  use dgmaxwell_currents
  use dgmaxwell_device
  use dgmaxwell_driven
  use dgmaxwell_fields
  use dgmaxwell_hosting
  use dgmaxwell_material
  use dgmaxwell_mesh
  use dgmaxwell_operator
  use dgmaxwell_plane_wave
  use dgmaxwell_problem
  use dgmaxwell_results
  use dgmaxwell_run
  use dgmaxwell_samples
  use dgmaxwell_solver
  use dgmaxwell_spectra
  use dgmaxwell_status
  use dgmaxwell_unknowns
  use dgmaxwell_walls
  use dgmaxwell_waveform, only: dgm_waveform, DGM_WAVEFORM_PULSE, DGM_WAVEFORM_GAUSSIAN, &
    DGM_WAVEFORM_SINE, DGM_WAVEFORM_TABLE, DGM_WAVEFORM_HOST, DGM_WAVEFORM_HEIDLER, dgm_heidler
  implicit none
  public
  private :: first_unknown
end module
