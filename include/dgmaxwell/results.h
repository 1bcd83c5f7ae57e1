/** A run's plan in words, and its results as files, written as it goes:
 *
 *      status = dgm_results_create(solver, run, NULL, "out", 0, &results);
 *      while (status == DGM_OK && progress.stop == DGM_STOP_NOT_YET) {
 *        status = dgm_run_advance(run, &progress);
 *        if (status == DGM_OK) status = dgm_results_update(results);
 *      }
 *      dgm_results_finish(results, status, setup_seconds, stepping_seconds);
 */
#ifndef DGMAXWELL_RESULTS_H
#define DGMAXWELL_RESULTS_H

#include "dgmaxwell/case.h"
#include "dgmaxwell/run.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dgm_results dgm_results;

/** Describe what a run will do, a line at a time: the mesh, what each group was given, sources,
 *  resolution, time step, memory and run time. What may spoil the answer comes as a warning. */
DGM_API dgm_status dgm_describe_plan(const dgm_solver *solver, const dgm_run *run, dgm_log_fn print,
                                     void *user);

/** Fail at once, touching nothing, if dgm_results_create() would refuse this folder. */
DGM_API dgm_status dgm_results_check_folder(dgm_context *context, const char *folder,
                                            int overwrite);

/** Make the folder, start its files and record the present state.
 *  @param solver     Allocated. It and `run` are borrowed, and the results take all its samples.
 *  @param loaded     The case to record with the results; may be NULL.
 *  @param overwrite  If 0, the folder must be new or empty. Otherwise earlier results in it are
 *                    removed, and every other file stays. */
DGM_API dgm_status dgm_results_create(dgm_solver *solver, const dgm_run *run,
                                      const dgm_case *loaded, const char *folder, int overwrite,
                                      dgm_results **results);

/** Take the new samples and the energy; call it after every advance. Rows go to the files about
 *  once a second, and the files are valid after each call, also one that fails. */
DGM_API dgm_status dgm_results_update(dgm_results *results);

/** Write the last rows, the resonances and the summary, and close the files.
 *  @param outcome  The failure that ended the run, or DGM_OK. A run that has neither failed nor
 *                  stopped is recorded as interrupted. */
DGM_API dgm_status dgm_results_finish(dgm_results *results, dgm_status outcome,
                                      double setup_seconds, double stepping_seconds);

/** Without dgm_results_finish(), the summary's stop reason stays "unfinished". */
DGM_API void dgm_results_destroy(dgm_results *results);

#ifdef __cplusplus
}
#endif
#endif
