/* Included once for each ORDER. As an argument of inlined functions, the order would come too late
 * for Clang to unroll these loops. */

/* Sets one component from the same component of the curl. */
static void JOIN(elevate, ORDER)(const dgm_pair *restrict curl, dgm_pair *restrict component) {
  UNROLLED_FOR (int a3 = 0; a3 <= ORDER; a3++)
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

/* Adds the lifted flux to one component. This is the recursion that fills the reference's lift;
 * scaled by factorials, each of its reductions is a plain sum of three. */
static void JOIN(lift, ORDER)(const dgm_pair *flux, const int64_t *places, dgm_pair *component,
                              const char *to_prefetch) {
  dgm_pair layer[DGM_MAX_ORDER + 2][DGM_MAX_ORDER + 2]; /* [ar][aq] */
  UNROLLED_FOR (int ar = 0; ar <= ORDER + 1; ar++)
    UNROLLED_FOR (int aq = 0; aq <= ORDER + 1 - ar; aq++)
      layer[ar][aq] = elevated_flux(ORDER, flux, aq, ar);
  UNROLLED_FOR (int depth = 0; depth <= ORDER; depth++)
    UNROLLED_FOR (int ar = 0; ar <= ORDER - depth; ar++)
      UNROLLED_FOR (int aq = 0; aq <= ORDER - depth - ar; aq++) {
        const double scale =
            factorials[depth + 1] * factorial_product(ORDER - depth - aq - ar, aq, ar);
        layer[ar][aq] += layer[ar][aq + 1] + layer[ar + 1][aq];
        const int node = dgm_tet_index(ORDER, aq, ar, depth);
        prefetch_at_lifted_node(to_prefetch, node);
        *node_at(component, places[node]) += (real)((depth % 2 ? -1 : 1) / scale) * layer[ar][aq];
      }
}

#undef ORDER
