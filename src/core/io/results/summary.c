#include "core/io/results/summary.h"

#include <inttypes.h>
#include <math.h>

#include "core/io/decimal.h"
#include "core/stepping/solver.h"

static dgm_fact text(const char *name, const char *value) {
  return (dgm_fact){.name = name, .type = DGM_FACT_TEXT, .text = value};
}

static dgm_fact count(const char *name, int64_t value) {
  return (dgm_fact){.name = name, .type = DGM_FACT_COUNT, .count = value};
}

static dgm_fact real(const char *name, double value) {
  return (dgm_fact){.name = name, .type = DGM_FACT_REAL, .real = value};
}

dgm_summary dgm_summarise(const dgm_solver *solver, const char *stop_reason, double setup_seconds,
                          double stepping_seconds) {
  const dgm_plan *plan = &solver->plan;
  int64_t steps = 0, peak_bytes = 0;
  double time = 0;
  dgm_solver_get_time(solver, &steps, &time);
  dgm_solver_get_peak_bytes(solver, &peak_bytes);
  return (dgm_summary){{
      text("version", dgm_version()),
      text("backend", plan->backend == DGM_BACKEND_GPU ? "gpu" : "cpu"),
      text("device", plan->device),
      text("kernel", plan->kernel == DGM_KERNEL_CUBLAS ? "cublas" : "fused"),
      text("precision", plan->precision == DGM_SINGLE ? "single" : "double"),
      count("threads", plan->threads),
      count("order", plan->order),
      count("elements", plan->elements),
      count("unknowns", plan->unknowns),
      real("dt", plan->time_step),
      real("stability_limit", plan->stability_limit),
      count("steps", steps),
      real("time", time),
      text("stop_reason", stop_reason),
      real("setup_seconds", setup_seconds),
      real("stepping_seconds", stepping_seconds),
      count("planned_bytes", plan->planned_bytes),
      count("peak_bytes", peak_bytes),
  }};
}

/* The texts are ours or a driver's, so all but plain ASCII may go by its code. */
static void print_text(const char *value, FILE *stream) {
  fputc('"', stream);
  for (const unsigned char *c = (const unsigned char *)value; *c; c++)
    fprintf(stream, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
  fputc('"', stream);
}

static void print_real(double value, FILE *stream) {
  char digits[DGM_DECIMAL_BYTES];
  *dgm_put_decimal(digits, value) = '\0';
  fputs(isfinite(value) ? digits : "null", stream);
}

void dgm_summary_print_json(const dgm_summary *summary, FILE *stream) {
  for (const dgm_fact *fact = summary->facts; fact->name; fact++) {
    fprintf(stream, "%s\n  \"%s\": ", fact == summary->facts ? "{" : ",", fact->name);
    switch (fact->type) {
      case DGM_FACT_TEXT: print_text(fact->text, stream); break;
      case DGM_FACT_COUNT: fprintf(stream, "%" PRId64, fact->count); break;
      case DGM_FACT_REAL: print_real(fact->real, stream); break;
    }
  }
  fputs("\n}\n", stream);
}
