#include "support/outputs.h"

rig rig_around(dgm_context *context, dgm_mesh *mesh, int order, dgm_boundary boundary) {
  rig r = {.context = context, .mesh = mesh};
  assert_ok(context, dgm_problem_create(mesh, &r.problem));
  assert_ok(context, dgm_problem_set_order(r.problem, order));
  assert_ok(context, dgm_problem_set_material(r.problem, NULL, &(dgm_material){1, 1, 0}));
  assert_ok(context, dgm_problem_set_boundary(r.problem, NULL, boundary));
  return r;
}

dgm_stop rig_run(rig *r, dgm_options options) {
  rig_start(r, options);
  dgm_run *run;
  dgm_progress progress = {0};
  assert_ok(r->context, dgm_run_create(r->solver, &run));
  while (progress.stop == DGM_STOP_NOT_YET) assert_ok(r->context, dgm_run_advance(run, &progress));
  dgm_run_destroy(run);
  return progress.stop;
}
