#include "core/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

enum { LINE_SIZE = 1024 };

/* Where one version of control groups keeps its figures. The page cache gives way to a program, so
 * only anonymous memory counts as used. */
typedef struct hierarchy {
  const char *marker, *root, *limit_file, *used_key;
} hierarchy;

static const hierarchy hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "anon "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
};

/* The number after `key` on the first line that starts with it, or -1. */
static int64_t read_number(const char *directory, const char *name, const char *key) {
  char text[2 * LINE_SIZE];
  snprintf(text, sizeof text, "%s/%s", directory, name);
  FILE *file = fopen(text, "re");
  if (!file) return -1;
  int64_t number = -1;
  while (fgets(text, sizeof text, file)) {
    if (strncmp(text, key, strlen(key)) != 0) continue;
    char *start = text + strlen(key), *end;
    const int64_t value = strtoll(start, &end, 10);
    if (end > start) number = value;
    break;
  }
  fclose(file);
  return number;
}

/* The limit of any enclosing group applies too. */
static int64_t room_in_group(const hierarchy *h, const char *group) {
  char directory[LINE_SIZE];
  snprintf(directory, sizeof directory, "%s%.*s", h->root, (int)strcspn(group, "\n"), group);
  int64_t room = INT64_MAX;
  for (;;) {
    const int64_t limit = read_number(directory, h->limit_file, "");
    if (limit >= 0) {
      const int64_t used = dgm_max(0, read_number(directory, "memory.stat", h->used_key));
      room = dgm_min(room, dgm_max(0, limit - used));
    }
    char *slash = strrchr(directory + strlen(h->root), '/');
    if (!slash) return room;
    *slash = '\0';
  }
}

int64_t dgm_available_memory(void) {
  const int64_t kibibytes = read_number("/proc", "meminfo", "MemAvailable:");
  int64_t available = kibibytes < 0 ? INT64_MAX : 1024 * kibibytes;
  FILE *groups = fopen("/proc/self/cgroup", "re");
  if (!groups) return available;
  char line[LINE_SIZE];
  while (fgets(line, sizeof line, groups))
    for (size_t i = 0; i < sizeof hierarchies / sizeof *hierarchies; i++) {
      const hierarchy *h = &hierarchies[i];
      const char *marker = strstr(line, h->marker);
      if (marker) available = dgm_min(available, room_in_group(h, marker + strlen(h->marker)));
    }
  fclose(groups);
  return available;
}
