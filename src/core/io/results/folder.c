#include "core/io/results/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "dgmaxwell/results.h"

static const char *const result_names[] = {"summary.json",       "results.h5",     "energy.csv",
                                           "probes.csv",         "resonances.csv", "rcs.csv",
                                           "cross_sections.csv", "far_field.csv",  "flux.csv"};

enum { RESULT_COUNT = sizeof result_names / sizeof *result_names, LONGEST_NAME = 32 };

dgm_status dgm_fail_to_write(dgm_context *context, const char *path, int error) {
  return dgm_fail(context, DGM_ERR_OUTPUT,
                  "cannot write \"%.800s\": %s; choose a folder that is writable and has room",
                  path, strerror(error));
}

static bool is_empty(DIR *listing) {
  for (const struct dirent *item; (item = readdir(listing));)
    if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0) return false;
  return true;
}

dgm_status dgm_results_check_folder(dgm_context *context, const char *folder, int overwrite) {
  if (!context) return DGM_ERR_STATE;
  if (!folder || !*folder || strlen(folder) >= PATH_MAX - LONGEST_NAME)
    return dgm_fail(context, DGM_ERR_INPUT, "the results' folder has no name, or one too long");
  DIR *listing = opendir(folder);
  if (!listing && errno == ENOTDIR)
    return dgm_fail(context, DGM_ERR_INPUT,
                    "\"%s\" is a file or lies under one; name a folder for the results", folder);
  if (!listing) return errno == ENOENT ? DGM_OK : dgm_fail_to_write(context, folder, errno);
  const bool is_usable = overwrite || is_empty(listing);
  closedir(listing);
  if (is_usable) return DGM_OK;
  return dgm_fail(context, DGM_ERR_INPUT,
                  "the folder \"%s\" is not empty; choose another, or replace the results in it "
                  "with --overwrite",
                  folder);
}

static void join(const char *folder, const char *name, char path[PATH_MAX]) {
  if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX) path[0] = '\0';
}

static dgm_status make_folders(dgm_context *context, const char *path) {
  char part[PATH_MAX];
  for (size_t end = 1; end <= strlen(path); end++) {
    if (path[end] && path[end] != '/') continue;
    *(char *)mempcpy(part, path, end) = '\0';
    if (mkdir(part, 0777) != 0 && errno != EEXIST) return dgm_fail_to_write(context, part, errno);
  }
  return DGM_OK;
}

/* A run writes its summary before any other file. */
static bool holds_a_run(const dgm_folder *folder) {
  char path[PATH_MAX];
  dgm_text summary;
  join(folder->path, "summary.json", path);
  if (dgm_text_read(folder->context, path, &summary) != DGM_OK) return false;
  const bool is_ours = strstr(summary.bytes, "\"planned_bytes\"");
  free(summary.bytes);
  return is_ours;
}

/* Why a file with the name of a result must stay, or NULL. */
static const char *reason_to_keep(const struct stat *file, const dgm_case *loaded, bool has_run) {
  if (S_ISDIR(file->st_mode)) return "a folder";
  if (loaded && dgm_case_has_input(loaded, file)) return "an input of the case";
  if (has_run || !S_ISREG(file->st_mode) || file->st_size == 0) return NULL;
  return "in a folder that holds no earlier run's summary.json";
}

static dgm_status remove_results(const dgm_folder *folder, const dgm_case *loaded) {
  char path[PATH_MAX];
  const bool has_run = holds_a_run(folder);
  for (int i = 0; i < RESULT_COUNT; i++) {
    struct stat file;
    join(folder->path, result_names[i], path);
    const char *reason = lstat(path, &file) == 0 ? reason_to_keep(&file, loaded, has_run) : NULL;
    if (reason)
      return dgm_fail(folder->context, DGM_ERR_INPUT,
                      "\"%.800s\" is %s, and has the name of a result; rename it, or choose "
                      "another folder",
                      path, reason);
  }
  for (int i = RESULT_COUNT - 1; i >= 0;
       i--) { /* The summary goes last: it vouches for the rest. */
    join(folder->path, result_names[i], path);
    if (unlink(path) != 0 && errno != ENOENT)
      return dgm_fail_to_write(folder->context, path, errno);
  }
  return DGM_OK;
}

dgm_status dgm_folder_prepare(dgm_context *context, const char *path, bool overwrite,
                              const dgm_case *loaded, dgm_folder *folder) {
  DGM_TRY(dgm_results_check_folder(context, path, overwrite));
  DGM_TRY(make_folders(context, path));
  *folder = (dgm_folder){context, realpath(path, NULL)};
  if (!folder->path) return dgm_fail_to_write(context, path, errno);
  return overwrite ? remove_results(folder, loaded) : DGM_OK;
}

static bool holds_text(dgm_context *context, const char *path, const dgm_text *text) {
  dgm_text old;
  if (dgm_text_read(context, path, &old) != DGM_OK) return false;
  const bool same = old.size == text->size && memcmp(old.bytes, text->bytes, old.size) == 0;
  free(old.bytes);
  return same;
}

static dgm_status place_starter(const dgm_folder *folder, const dgm_text *text) {
  char name[LONGEST_NAME] = "starter.yaml";
  dgm_file file = {0};
  struct stat unused;
  join(folder->path, name, file.path);
  for (int n = 2; lstat(file.path, &unused) == 0; n++) {
    if (holds_text(folder->context, file.path, text)) return DGM_OK;
    snprintf(name, sizeof name, "starter-%d.yaml", n);
    join(folder->path, name, file.path);
  }
  DGM_TRY(dgm_file_create(folder, name, &file));
  const dgm_status written = dgm_file_append(&file, text->bytes, text->size);
  DGM_TRY(dgm_file_close(&file));
  DGM_TRY(written);
  dgm_log(folder->context, DGM_LOG_NOTE, "a case to start from is in %s", file.path);
  return DGM_OK;
}

dgm_status dgm_folder_add_starter(const dgm_folder *folder, const dgm_case *loaded) {
  dgm_text text;
  DGM_TRY(dgm_text_begin(folder->context, &text));
  dgm_case_print_starter(loaded, text.stream);
  DGM_TRY(dgm_text_end(folder->context, &text, DGM_OK));
  const dgm_status status = place_starter(folder, &text);
  free(text.bytes);
  return status;
}

dgm_status dgm_file_create(const dgm_folder *folder, const char *name, dgm_file *file) {
  *file = (dgm_file){.context = folder->context};
  join(folder->path, name, file->path);
  file->descriptor = open(file->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  file->is_open = file->descriptor >= 0;
  return file->is_open ? DGM_OK : dgm_fail_to_write(file->context, file->path, errno);
}

/* Leaves the file ending with these bytes, or on failure at its old size. */
static dgm_status write_at(dgm_file *file, off_t at, const char *bytes, size_t size) {
  int error = 0;
  for (size_t done = 0; done < size && !error;) {
    const ssize_t count = pwrite(file->descriptor, bytes + done, size - done, at + (off_t)done);
    if (count > 0)
      done += (size_t)count;
    else if (count == 0 || errno != EINTR)
      error = count == 0 ? ENOSPC : errno;
  }
  if (!error) file->size = at + (off_t)size;
  if (ftruncate(file->descriptor, file->size) != 0 && !error) error = errno;
  return error ? dgm_fail_to_write(file->context, file->path, error) : DGM_OK;
}

dgm_status dgm_file_append(dgm_file *file, const char *bytes, size_t size) {
  return write_at(file, file->size, bytes, size);
}

dgm_status dgm_file_rewrite(dgm_file *file, const char *bytes, size_t size) {
  return write_at(file, 0, bytes, size);
}

dgm_status dgm_file_close(dgm_file *file) {
  if (!file->is_open) return DGM_OK;
  file->is_open = false;
  return close(file->descriptor) == 0 ? DGM_OK
                                      : dgm_fail_to_write(file->context, file->path, errno);
}
