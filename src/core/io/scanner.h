/* Reads numbers from a file in memory, as text or in binary.
 *
 * The first fault sticks: it sets the message, with the line or offset, and later reads give 0. So
 * check `status` before using a value as an index. `what` names the value that is expected. */
#ifndef DGM_IO_SCANNER_H
#define DGM_IO_SCANNER_H

#include "core/base/context.h"

typedef struct dgm_scanner {
  dgm_context *context;
  dgm_status status;
  const char *file;     /* Ends with a NUL. */
  const char *at, *end; /* What is left of the present section. */
  const char *latest;   /* Where the latest value began. */
  const char *entry;    /* Within the node or element being read, until its line ends; or NULL. */
  bool is_binary, is_swapped;
  int size_width; /* The bytes of a binary dgm_scan_size(). */
} dgm_scanner;

/* A stretch of the file. */
typedef struct dgm_span {
  const char *start, *end;
} dgm_span;

static inline bool dgm_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

dgm_span dgm_span_trim(dgm_span span);
bool dgm_span_begins(dgm_span span, const char *text);
bool dgm_span_equals(dgm_span span, const char *text);

/* The caller frees it. NULL means DGM_ERR_MEMORY. */
char *dgm_span_copy(dgm_context *context, dgm_span span);

/* Turns to another stretch of the file. */
void dgm_scan_enter(dgm_scanner *in, dgm_span span);

/* Reports a fault at the latest value, unless one came before. */
void dgm_scan_reject(dgm_scanner *in, const char *format, ...) DGM_PRINTF(2);

/* The same, yielding the status. */
#define dgm_scan_fail(in, ...) (dgm_scan_reject(in, __VA_ARGS__), DGM_ERR_INPUT)

/* The rest of the line, trimmed. */
dgm_span dgm_scan_line(dgm_scanner *in);

/* Skips white space, in binary too, and tells whether the section is used up. */
bool dgm_scan_is_done(dgm_scanner *in);

int dgm_scan_int(dgm_scanner *in, const char *what);

/* Not negative. */
int64_t dgm_scan_size(dgm_scanner *in, const char *what);

/* Passes a count on if the section has room for that many items of `values` numbers each. */
int64_t dgm_scan_limit(dgm_scanner *in, int64_t count, int values, const char *items);

/* It may be infinite or NaN. */
double dgm_scan_real(dgm_scanner *in, const char *what);

void dgm_scan_skip_reals(dgm_scanner *in, int64_t count, const char *what);

/* Three finite coordinates. */
void dgm_scan_point(dgm_scanner *in, double xyz[3]);

/* In text, the line must end here. */
dgm_status dgm_scan_end_line(dgm_scanner *in);

dgm_status dgm_scan_end_section(dgm_scanner *in);

#endif
