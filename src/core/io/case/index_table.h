/* Tables of a measured refractive index. */
#ifndef DGM_CASE_INDEX_TABLE_H
#define DGM_CASE_INDEX_TABLE_H

#include "core/io/case/table_text.h"

/* Frequency, n and k. */
extern const dgm_table_column dgm_index_columns[DGM_TABLE_COLUMNS];

/* Like dgm_table_parse(), but k may also follow n as a second table under the header "wl,k", as
 * refractiveindex.info saves it. */
dgm_table_parser dgm_index_table_parse;

#endif
