/* A case on its way from a file to a planned run. */
#ifndef DGRUN_JOB_H
#define DGRUN_JOB_H

#include "dgrun.h"

/* Start with the context alone. */
typedef struct dgrun_job {
  dgm_context *context;
  dgm_mesh *mesh; /* Only where it was read apart from the case. */
  dgm_case *loaded;
  dgm_solver *solver;
  dgm_run *run;
} dgrun_job;

/* Validates the loaded case, which came from `file`, by planning its run; yields the exit status.
 */
int dgrun_job_plan(dgrun_job *job, const char *file, const dgrun_arguments *arguments);

/* Reads the case, plans its run and prints the plan; yields the exit status. */
int dgrun_job_start(dgrun_job *job, const dgrun_arguments *arguments);

/* Reads a mesh, or a case for the sake of its mesh. */
dgm_status dgrun_job_read_mesh(dgrun_job *job, const char *file, dgm_mesh **mesh);

void dgrun_job_free(dgrun_job *job);

#endif
