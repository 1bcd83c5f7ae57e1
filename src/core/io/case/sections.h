/* The keys at the top of a case, each with its reader. */
#ifndef DGM_CASE_SECTIONS_H
#define DGM_CASE_SECTIONS_H

#include "core/io/case/reader.h"
#include "dgmaxwell/material.h"

dgm_read_fn dgm_read_unit, dgm_read_mesh;
dgm_read_fn dgm_read_order, dgm_read_precision, dgm_read_band, dgm_read_time;
dgm_read_fn dgm_read_materials, dgm_read_boundaries;
dgm_read_fn dgm_read_shared_waveform, dgm_read_sources;
dgm_read_fn dgm_read_outputs;

/* Fills a region, or with NULL the default. */
dgm_status dgm_read_material(dgm_reader *reader, const dgm_entry *entry, const char *region);

/* Reads a waveform whose values are of this quantity. Free it, on failure too, with
 * dgm_free_read_waveform(). */
dgm_status dgm_read_waveform(dgm_reader *reader, const dgm_entry *entry, dgm_quantity quantity,
                             dgm_waveform *waveform);
void dgm_free_read_waveform(dgm_waveform *waveform);

#endif
