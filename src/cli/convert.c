/* dgrun convert MESH OUT.h5 */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "job.h"

static dgm_status apply_unit(dgm_context *context, dgm_mesh *mesh,
                             const dgrun_arguments *arguments) {
  double metres;
  dgm_mesh_info info;
  dgm_status status = dgm_parse_length_unit(context, arguments->unit, &metres);
  if (status == DGM_OK) status = dgm_mesh_get_info(mesh, &info);
  if (status != DGM_OK) return status;
  if (info.unit > 0 && fabs(metres / info.unit - 1) > 1e-6)
    fprintf(stderr,
            "dgrun: warning: %s stores a unit of %g m; --unit %s replaces it, which scales the "
            "mesh by %g\n",
            arguments->file, info.unit, arguments->unit, metres / info.unit);
  return dgm_mesh_set_unit(mesh, metres);
}

/* Leaves the job with the case that is to be embedded, if there is one. */
static dgm_status read_input(dgrun_job *job, const dgrun_arguments *arguments,
                             const char *case_file, dgm_mesh **mesh) {
  dgm_status status = dgrun_job_read_mesh(job, arguments->file, mesh);
  if (status == DGM_OK && arguments->unit) status = apply_unit(job->context, *mesh, arguments);
  if (status != DGM_OK || job->loaded || !(arguments->case_file || dgm_mesh_get_case(*mesh)))
    return status;
  return dgm_case_read_for_mesh(*mesh, case_file, &job->loaded);
}

static int check_arguments(const dgrun_arguments *arguments) {
  const char *dot = strrchr(arguments->output, '.');
  if (!dot || (strcasecmp(dot, ".h5") != 0 && strcasecmp(dot, ".hdf5") != 0))
    return dgrun_complain(EXIT_BAD_INPUT, "convert writes HDF5, so end the name \"%s\" in .h5",
                          arguments->output);
  if (arguments->case_file && !dgm_path_is_case(arguments->case_file))
    return dgrun_complain(EXIT_BAD_INPUT, "--case takes a .yaml file, not \"%s\"",
                          arguments->case_file);
  if (dgm_path_is_case(arguments->file) && (arguments->case_file || arguments->unit))
    return dgrun_complain(EXIT_BAD_INPUT,
                          "%s is a case, with a unit of its own; leave out --case and --unit",
                          arguments->file);
  return EXIT_DONE;
}

static int convert(dgrun_job *job, const dgrun_arguments *arguments) {
  const char *case_file = arguments->case_file ? arguments->case_file : arguments->file;
  const dgrun_arguments on_cpu = {.options.backend = DGM_BACKEND_CPU};
  dgm_mesh *mesh = NULL;
  int status = dgrun_exit_status(job->context, read_input(job, arguments, case_file, &mesh));
  if (status == EXIT_DONE && job->loaded) status = dgrun_job_plan(job, case_file, &on_cpu);
  if (status == EXIT_DONE && job->loaded)
    status = dgrun_exit_status(job->context, dgm_case_embed(job->loaded));
  if (status == EXIT_DONE)
    status = dgrun_exit_status(job->context, dgm_mesh_write(mesh, arguments->output));
  if (status == EXIT_DONE && !arguments->quiet)
    printf("Wrote %s%s\n", arguments->output, job->loaded ? ", with its case" : "");
  return status;
}

int dgrun_convert(dgm_context *context, const dgrun_arguments *arguments) {
  dgrun_job job = {.context = context};
  int status = check_arguments(arguments);
  if (status == EXIT_DONE) status = convert(&job, arguments);
  dgrun_job_free(&job);
  return status;
}
