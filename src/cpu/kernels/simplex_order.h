/* The elevation and the lift on one component, included once for each ORDER and DIMENSION. As
 * arguments of inlined functions, those would come too late for Clang to unroll these loops. */
#define SOLID (DIMENSION - 2)

/* Sets one component from the same component of the curl. */
static void JOIN(JOIN(elevate, DIMENSION), ORDER)(const dgm_pair *restrict curl,
                                                  dgm_pair *restrict component) {
  UNROLLED_FOR (int a3 = 0; a3 <= SOLID * ORDER; a3++)
    UNROLLED_FOR (int a2 = 0; a2 <= ORDER - a3; a2++)
      UNROLLED_FOR (int a1 = 0; a1 <= ORDER - a3 - a2; a1++) {
        const int a0 = ORDER - a1 - a2 - a3;
        dgm_pair sum = empty_sum();
        if (a0 > 0) sum += (real)a0 * curl[3 * dgm_tet_index(ORDER - 1, a1, a2, a3)];
        if (a1 > 0) sum += (real)a1 * curl[3 * dgm_tet_index(ORDER - 1, a1 - 1, a2, a3)];
        if (a2 > 0) sum += (real)a2 * curl[3 * dgm_tet_index(ORDER - 1, a1, a2 - 1, a3)];
        if (a3 > 0) sum += (real)a3 * curl[3 * dgm_tet_index(ORDER - 1, a1, a2, a3 - 1)];
        component[3 * dgm_tet_index(ORDER, a1, a2, a3)] = sum;
      }
}

/* Adds the lifted flux to one component. This is the recursion that fills the factor's lift;
 * scaled by factorials, each of its reductions is a plain sum. */
static void JOIN(JOIN(lift, DIMENSION), ORDER)(const dgm_pair *flux, const int64_t *places,
                                               dgm_pair *component, const char *to_prefetch) {
  dgm_pair layer[DGM_MAX_ORDER + 2][DGM_MAX_ORDER + 2]; /* [ar][aq] */
  UNROLLED_FOR (int ar = 0; ar <= SOLID * (ORDER + 1); ar++)
    UNROLLED_FOR (int aq = 0; aq <= ORDER + 1 - ar; aq++)
      layer[ar][aq] = elevated_flux(ORDER, flux, aq, ar);
  UNROLLED_FOR (int depth = 0; depth <= ORDER; depth++)
    UNROLLED_FOR (int ar = 0; ar <= SOLID * (ORDER - depth); ar++)
      UNROLLED_FOR (int aq = 0; aq <= ORDER - depth - ar; aq++) {
        const double scale =
            factorials[depth + 1] * factorial_product(ORDER - depth - aq - ar, aq, ar);
        layer[ar][aq] += layer[ar][aq + 1] + (SOLID ? layer[ar + 1][aq] : empty_sum());
        const int node =
            SOLID ? dgm_tet_index(ORDER, aq, ar, depth) : dgm_triangle_index(ORDER, aq, depth);
        prefetch_at_node(to_prefetch, 2 * (DIMENSION + 1), node);
        *node_at(component, places[node]) += (real)((depth % 2 ? -1 : 1) / scale) * layer[ar][aq];
      }
}

#undef SOLID
#undef DIMENSION
