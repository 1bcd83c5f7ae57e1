#include "job.h"

#include <stdio.h>

static dgm_status plan(dgrun_job *job, const dgrun_arguments *arguments) {
  dgm_problem *problem = dgm_case_get_problem(job->loaded);
  dgm_options asked, options = arguments->options;
  dgm_status status = dgm_case_get_options(job->loaded, &asked);
  if (status != DGM_OK) return status;
  if (!arguments->has_precision) options.precision = asked.precision;
  if (arguments->order) status = dgm_problem_set_order(problem, arguments->order);
  if (status == DGM_OK) status = dgm_solver_create(problem, &options, &job->solver);
  return status == DGM_OK ? dgm_run_create(job->solver, &job->run) : status;
}

int dgrun_job_plan(dgrun_job *job, const char *file, const dgrun_arguments *arguments) {
  const dgm_status status = plan(job, arguments);
  if (status != DGM_ERR_INPUT) return dgrun_exit_status(job->context, status);
  return dgrun_complain(EXIT_BAD_INPUT, "%s: %s", file, dgm_context_message(job->context));
}

static void print_plan_line(void *user, dgm_log_level level, const char *text) {
  const dgrun_arguments *arguments = user;
  if (level == DGM_LOG_WARNING)
    dgrun_print_log(user, level, text);
  else if (!arguments->quiet)
    puts(text);
}

int dgrun_job_start(dgrun_job *job, const dgrun_arguments *arguments) {
  dgm_context *context = job->context;
  int status = dgrun_exit_status(context, dgm_case_read(context, arguments->file, &job->loaded));
  if (status == EXIT_DONE) status = dgrun_job_plan(job, arguments->file, arguments);
  if (status != EXIT_DONE) return status;
  return dgrun_exit_status(
      context, dgm_describe_plan(job->solver, job->run, print_plan_line, (void *)arguments));
}

dgm_status dgrun_job_read_mesh(dgrun_job *job, const char *file, dgm_mesh **mesh) {
  const dgm_status status = dgm_path_is_case(file) ? dgm_case_read(job->context, file, &job->loaded)
                                                   : dgm_mesh_read(job->context, file, &job->mesh);
  *mesh = job->loaded ? dgm_case_get_mesh(job->loaded) : job->mesh;
  return status;
}

void dgrun_job_free(dgrun_job *job) {
  dgm_run_destroy(job->run);
  dgm_solver_destroy(job->solver);
  dgm_case_destroy(job->loaded);
  dgm_mesh_destroy(job->mesh);
}

int dgrun_check(dgm_context *context, const dgrun_arguments *arguments) {
  dgrun_job job = {.context = context};
  const int status = dgrun_job_start(&job, arguments);
  dgrun_job_free(&job);
  return status;
}
