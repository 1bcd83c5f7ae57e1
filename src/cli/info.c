/* dgrun info MESH */
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"

static const char *const shapes[] = {"tet", "prism", "hex", "pyramid"};

/* JSON is UTF-8, so a byte that is not goes by its code, as if it were Latin-1. */
static void print_json_text(const char *text) {
  putchar('"');
  while (*text) {
    const int length = mblen(text, strlen(text));
    const unsigned char c = (unsigned char)*text;
    const bool is_escaped = length < 0 || c < ' ' || c == '"' || c == '\\';
    if (is_escaped)
      printf("\\u%04x", c);
    else
      printf("%.*s", length, text);
    text += is_escaped ? 1 : length;
  }
  putchar('"');
}

static void print_json_groups(const dgm_mesh *mesh, dgm_group_kind kind, int count) {
  printf("  \"%s\": [", kind == DGM_REGION ? "regions" : "surfaces");
  dgm_group_info group;
  for (int g = 0; g < count && dgm_mesh_get_group(mesh, kind, g, &group) == DGM_OK; g++) {
    printf("%s\n    {\"tag\": %d, \"name\": ", g ? "," : "", group.tag);
    print_json_text(group.name);
    if (kind == DGM_REGION)
      printf(", \"elements\": %" PRId64 "}", group.members);
    else
      printf(", \"faces\": %" PRId64 ", \"interior_faces\": %" PRId64 "}", group.members,
             group.interior);
  }
  printf("%s],\n", count ? "\n  " : "");
}

static void print_json(const dgm_mesh *mesh, const dgm_mesh_info *info) {
  setlocale(LC_CTYPE, "C.UTF-8");
  printf("{\n  \"nodes\": %" PRId64 ",\n  \"elements\": {", info->nodes);
  for (int s = DGM_TET; s <= DGM_PYRAMID; s++)
    printf("%s\"%s\": %" PRId64, s ? ", " : "", shapes[s], info->elements[s]);
  printf("},\n  \"geometry_order\": %d,\n", info->geometry_order);
  printf(info->unit > 0 ? "  \"unit\": %.17g,\n" : "  \"unit\": null,\n", info->unit);
  printf("  \"min\": [%.17g, %.17g, %.17g],\n", info->min[0], info->min[1], info->min[2]);
  printf("  \"max\": [%.17g, %.17g, %.17g],\n", info->max[0], info->max[1], info->max[2]);
  printf("  \"volume\": %.17g,\n", info->volume);
  printf("  \"exterior_faces\": %" PRId64 ",\n", info->exterior_faces);
  print_json_groups(mesh, DGM_REGION, info->regions);
  print_json_groups(mesh, DGM_SURFACE, info->surfaces);
  printf("  \"has_case\": %s\n}\n", dgm_mesh_get_case(mesh) ? "true" : "false");
}

static void print_groups(const dgm_mesh *mesh, dgm_group_kind kind, int count) {
  dgm_group_info group;
  for (int g = 0; g < count && dgm_mesh_get_group(mesh, kind, g, &group) == DGM_OK; g++) {
    printf("%-12s", kind == DGM_REGION ? "Region" : "Surface");
    if (group.name[0])
      printf("\"%s\" (%d)", group.name, group.tag);
    else
      printf("%d", group.tag);
    printf(", %" PRId64 " %s", group.members, kind == DGM_REGION ? "elements" : "faces");
    if (group.interior) printf(", %" PRId64 " of them interior", group.interior);
    putchar('\n');
  }
}

static void print_text(const dgm_mesh *mesh, const dgm_mesh_info *info) {
  printf("Elements    ");
  for (int s = DGM_TET; s <= DGM_PYRAMID; s++)
    if (info->elements[s]) printf("%" PRId64 " %s, ", info->elements[s], shapes[s]);
  printf("geometry of order %d\n", info->geometry_order);
  printf("Nodes       %" PRId64 "\n", info->nodes);
  printf(info->unit > 0 ? "Unit        %g m\n" : "Unit        none stored\n", info->unit);
  printf("Extent      (%g, %g, %g) to (%g, %g, %g)\n", info->min[0], info->min[1], info->min[2],
         info->max[0], info->max[1], info->max[2]);
  printf("Volume      %.9g\n", info->volume);
  printf("Exterior    %" PRId64 " faces\n", info->exterior_faces);
  print_groups(mesh, DGM_REGION, info->regions);
  print_groups(mesh, DGM_SURFACE, info->surfaces);
  if (dgm_mesh_get_case(mesh)) puts("Case        embedded");
}

int dgrun_info(dgm_context *context, const dgrun_arguments *arguments) {
  dgrun_job job = {.context = context};
  dgm_mesh *mesh = NULL;
  dgm_mesh_info info;
  dgm_status status = dgrun_job_read_mesh(&job, arguments->file, &mesh);
  if (status == DGM_OK) status = dgm_mesh_get_info(mesh, &info);
  if (status == DGM_OK) (arguments->json ? print_json : print_text)(mesh, &info);
  dgrun_job_free(&job);
  return dgrun_exit_status(context, status);
}
