#include "core/io/scanner.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/base/text.h"

dgm_span dgm_span_trim(dgm_span span) {
  while (span.start < span.end && dgm_is_space(*span.start)) span.start++;
  while (span.start < span.end && dgm_is_space(span.end[-1])) span.end--;
  return span;
}

bool dgm_span_begins(dgm_span span, const char *text) {
  return (size_t)(span.end - span.start) >= strlen(text) &&
         memcmp(span.start, text, strlen(text)) == 0;
}

bool dgm_span_equals(dgm_span span, const char *text) {
  return (size_t)(span.end - span.start) == strlen(text) && dgm_span_begins(span, text);
}

char *dgm_span_copy(dgm_context *context, dgm_span span) {
  char *copy = dgm_allocate(context, span.end - span.start + 1, 1);
  return copy ? memcpy(copy, span.start, (size_t)(span.end - span.start)) : NULL;
}

void dgm_scan_enter(dgm_scanner *in, dgm_span span) {
  in->latest = span.start;
  in->at = in->status == DGM_OK ? span.start : span.end;
  in->end = span.end;
}

static int64_t line_of(const dgm_scanner *in, const char *place) {
  int64_t line = 1;
  for (const char *at = in->file; at < place; at++) line += *at == '\n';
  return line;
}

/* An entry that is too short takes values from the next line, and only fails there. */
static void prefix_place(const dgm_scanner *in) {
  const int64_t line = line_of(in, in->latest), first = in->entry ? line_of(in, in->entry) : line;
  if (in->is_binary)
    dgm_prefix_message(in->context, "offset %td", in->latest - in->file);
  else if (first < line)
    dgm_prefix_message(in->context, "line %" PRId64 ", in the entry that begins on line %" PRId64,
                       line, first);
  else
    dgm_prefix_message(in->context, "line %" PRId64, line);
}

void dgm_scan_reject(dgm_scanner *in, const char *format, ...) {
  if (in->status != DGM_OK) return;
  char text[sizeof in->context->message];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  in->status = dgm_fail(in->context, DGM_ERR_INPUT, "%s", text);
  prefix_place(in);
  in->at = in->end;
}

dgm_span dgm_scan_line(dgm_scanner *in) {
  const char *newline = memchr(in->at, '\n', (size_t)(in->end - in->at));
  in->latest = in->at;
  in->at = newline ? newline + 1 : in->end;
  return dgm_span_trim((dgm_span){in->latest, in->at});
}

bool dgm_scan_is_done(dgm_scanner *in) {
  while (in->at < in->end && dgm_is_space(*in->at)) in->at++;
  return in->at == in->end;
}

static void reject_end(dgm_scanner *in, const char *what) {
  dgm_scan_reject(in,
                  "the section ends where %s should be, so it holds less than its counts say; "
                  "export the mesh again",
                  what);
}

static void reject_word(dgm_scanner *in, const char *what) {
  char word[32] = "";
  for (size_t i = 0; i + 1 < sizeof word && in->latest + i < in->end; i++) {
    const char c = in->latest[i];
    if (dgm_is_space(c)) break;
    word[i] = (char)(c > ' ' && c <= '~' ? c : '?');
  }
  dgm_scan_reject(in, "expected %s, but found \"%s\"; correct it or export the mesh again", what,
                  word);
}

static bool start_word(dgm_scanner *in, const char *what) {
  const bool is_done = dgm_scan_is_done(in);
  in->latest = in->at;
  if (is_done) reject_end(in, what);
  return !is_done;
}

static bool ends_word(const dgm_scanner *in, const char *at) {
  return at > in->at && (at == in->end || (at < in->end && dgm_is_space(*at)));
}

static double text_real(dgm_scanner *in, const char *what) {
  if (!start_word(in, what)) return 0;
  const char *stop = NULL;
  const double value = dgm_parse_number(in->at, &stop);
  if (!ends_word(in, stop)) {
    reject_word(in, what);
    return 0;
  }
  in->at = stop;
  return value;
}

static int64_t text_integer(dgm_scanner *in, const char *what, int64_t low, int64_t high) {
  if (!start_word(in, what)) return 0;
  const char *stop = in->at;
  int64_t value = 0;
  for (; *stop >= '0' && *stop <= '9' && stop - in->at < 18; stop++)
    value = 10 * value + *stop - '0';
  bool is_whole = ends_word(in, stop);
  if (is_whole) {
    in->at = stop;
  } else { /* It has a sign, or is written as a float. */
    const double real = text_real(in, what);
    is_whole = fabs(real) <= 0x1p53 && real == floor(real);
    value = is_whole ? (int64_t)real : 0;
  }
  if (is_whole && value >= low && value <= high) return value;
  reject_word(in, what);
  return 0;
}

static inline void take_bytes(dgm_scanner *in, void *value, int width, const char *what) {
  in->latest = in->at;
  if (in->end - in->at < width) {
    reject_end(in, what);
    return;
  }
  if (in->is_swapped)
    for (int b = 0; b < width; b++) ((char *)value)[b] = in->at[width - 1 - b];
  else
    memcpy(value, in->at, (size_t)width);
  in->at += width;
}

int dgm_scan_int(dgm_scanner *in, const char *what) {
  if (!in->is_binary) return (int)text_integer(in, what, -INT32_MAX, INT32_MAX);
  int32_t value = 0;
  take_bytes(in, &value, sizeof value, what);
  return (int)dgm_max(value, -INT32_MAX); /* It can be negated. */
}

int64_t dgm_scan_size(dgm_scanner *in, const char *what) {
  if (!in->is_binary) return text_integer(in, what, 0, INT64_MAX);
  int64_t value = 0;
  if (in->size_width == sizeof value)
    take_bytes(in, &value, sizeof value, what);
  else
    value = dgm_scan_int(in, what);
  if (value >= 0) return value;
  dgm_scan_reject(in, "expected %s, but found %" PRId64 "; export the mesh again", what, value);
  return 0;
}

int64_t dgm_scan_limit(dgm_scanner *in, int64_t count, int values, const char *items) {
  const int least_bytes = values * (in->is_binary ? 4 : 2);
  if (count >= 0 && count <= (in->end - in->at) / least_bytes) return count;
  dgm_scan_reject(in,
                  "%" PRId64
                  " %s are announced, more than the rest of the section can hold; "
                  "export the mesh again",
                  count, items);
  return 0;
}

double dgm_scan_real(dgm_scanner *in, const char *what) {
  if (!in->is_binary) return text_real(in, what);
  double value = 0;
  take_bytes(in, &value, sizeof value, what);
  return value;
}

void dgm_scan_skip_reals(dgm_scanner *in, int64_t count, const char *what) {
  for (int64_t i = 0; i < count && in->status == DGM_OK; i++) dgm_scan_real(in, what);
}

void dgm_scan_point(dgm_scanner *in, double xyz[3]) {
  for (int c = 0; c < 3; c++) {
    xyz[c] = dgm_scan_real(in, "a coordinate");
    if (c == 0) in->entry = in->latest;
    if (!isfinite(xyz[c]))
      dgm_scan_reject(in, "a coordinate is %g, which is not a finite number; mesh again", xyz[c]);
  }
}

dgm_status dgm_scan_end_line(dgm_scanner *in) {
  if (in->is_binary) return in->status;
  while (in->at < in->end && *in->at != '\n' && dgm_is_space(*in->at)) in->at++;
  if (in->at < in->end && *in->at != '\n') {
    in->latest = in->at;
    reject_word(in, "the end of the line");
  }
  in->entry = NULL;
  return in->status;
}

dgm_status dgm_scan_end_section(dgm_scanner *in) {
  if (dgm_scan_is_done(in)) return in->status;
  in->latest = in->at;
  return dgm_scan_fail(in, "the section holds more than its counts say; export the mesh again");
}
