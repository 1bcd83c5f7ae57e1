/* The stretch is constant in each layer, which reflects nothing as long as the polynomials follow
 * the decay. So the layers take ever larger shares of what is left of a wave. They thicken too,
 * which is a real stretch: that, and the shift, are what absorbs evanescent and static fields. */
#include "core/physics/pml_profile.h"

#include "core/physics/size.h"
#include "core/physics/survey.h"
#include "core/physics/waveform.h"

/* Thicknesses are in sizes of the elements that they continue. */
typedef struct design {
  int layers;
  double inner_thickness, outer_thickness;
  double outer_share;           /* Of the attenuation, over the inner layer's. */
  double points_per_wavelength; /* Elements with fewer count as smaller than they are. */
} design;

/* From order 1; the last serves all higher ones. */
static const design DESIGNS[] = {
    {6, 0.6, 2, 11, 20}, {4, 0.6, 2, 6, 11}, {3, 0.6, 2.4, 4, 7}, {2, 0.8, 2, 3.5, 7}};
enum { DESIGN_COUNT = sizeof DESIGNS / sizeof *DESIGNS };

/* One way, at normal incidence. With the outer wall's share, -78 dB returns at 60 degrees. */
static const double NEPERS = 9;

/* Waves below the shift pass undamped. So it stays under the band, or under the lowest wave that
 * fits obliquely into the mesh. */
static const double SHIFT_OF_BAND = 0.35, SHIFT_OF_CROSSING = 0.5;

/* To a static field a layer is damping / shift times as thick. Its polynomials must follow that
 * field too, so the shift rises until it is at most so many diagonals of the mesh. */
static const double INNER_REACH = 0.3, OUTER_REACH = 30;

/* The elements along one side. */
typedef struct shore {
  int64_t faces;
  double sizes, lowest_index, highest_index;
} shore;

static dgm_status find_top_frequency(dgm_context *context, const dgm_excitation *excitation,
                                     double *top) {
  *top = excitation->band[1];
  for (int s = 0; s < excitation->signal_count && excitation->band[1] == 0; s++) {
    double own;
    DGM_TRY(dgm_waveform_top_frequency(context, &excitation->signals[s], &own));
    *top = fmax(*top, own);
  }
  return DGM_OK;
}

/* The edge of a tetrahedron that allows about the same time step. */
static double size_of(const dgm_mesh *mesh, int32_t element) {
  const dgm_shape shape = dgm_mesh_block_of(mesh, element)->shape;
  return dgm_element_size(mesh, element) * (shape == DGM_HEX ? 1.6 : shape == DGM_PRISM ? 1.2 : 1);
}

static dgm_pml_profile profile_for(int order, double top_frequency, double shift, double crossing,
                                   const shore *s) {
  const design *d = &DESIGNS[dgm_min(order, DESIGN_COUNT) - 1];
  const double size = s->sizes / (double)s->faces;
  const double wavelength =
      top_frequency > 0 ? DGM_C0 / (top_frequency * s->highest_index) : INFINITY;
  /* Much thinner layers would shorten the time step. */
  const double resolved = fmax(order * wavelength / d->points_per_wavelength, 0.75 * size);
  const double inner = d->inner_thickness * fmin(resolved, size);
  const double outer = d->outer_thickness * fmin(resolved, 2 * size);
  dgm_pml_profile profile = {.layers = d->layers};
  double shares = 0;
  for (int l = 0; l < d->layers; l++) shares += pow(d->outer_share, l / (d->layers - 1.0));
  for (int l = 0; l < d->layers; l++) {
    const double depth = l / (d->layers - 1.0),
                 nepers = NEPERS * pow(d->outer_share, depth) / shares;
    profile.thickness[l] = inner * pow(outer / inner, depth);
    profile.damping[l] = nepers * DGM_C0 / (s->lowest_index * profile.thickness[l]);
    const double reach = INNER_REACH * pow(OUTER_REACH / INNER_REACH, depth);
    profile.shift[l] = fmax(shift, nepers / (reach * crossing));
  }
  return profile;
}

dgm_status dgm_pml_choose_profiles(const dgm_problem *problem, const dgm_assignment *assignment,
                                   const dgm_excitation *excitation, const dgm_pml_faces *faces,
                                   dgm_pml *pml) {
  shore shores[3][2] = {0};
  for (const dgm_pml_face *face = faces->items; face < faces->items + faces->count; face++) {
    shore *s = &shores[face->axis][face->is_high];
    const double index = dgm_refractive_index(problem, assignment, face->side.element);
    s->lowest_index = s->faces++ ? fmin(s->lowest_index, index) : index;
    s->highest_index = fmax(s->highest_index, index);
    s->sizes += size_of(problem->mesh, face->side.element);
  }
  double top_frequency;
  DGM_TRY(find_top_frequency(problem->context, excitation, &top_frequency));
  dgm_domain domain;
  DGM_TRY(dgm_survey_domain(problem, assignment, &domain));
  const double crossing = domain.optical_diagonal / DGM_C0;
  pml->shift = fmax(SHIFT_OF_BAND * 2 * DGM_PI * excitation->band[0], SHIFT_OF_CROSSING / crossing);
  for (int x = 0; x < 3; x++)
    for (int high = 0; high < 2; high++)
      if (shores[x][high].faces > 0)
        pml->sides[x][high] =
            profile_for(problem->order, top_frequency, pml->shift, crossing, &shores[x][high]);
  return DGM_OK;
}
