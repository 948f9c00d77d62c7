/* The test program's plumbing. It runs one job from its payload and streams words back, on the console
 * through EWRAM and on a desktop through standard output. probe.py is the other end.
 */
#ifndef PROBE_H
#define PROBE_H

#include "halfword.h"

#ifdef HW_GBA
#include "gba.h"
#else
#define IN_IWRAM
#define IN_EWRAM
#define START_CLOCK() ((void)0)
#define STOP_CLOCK() 0u
#endif

/* Return the data at an offset in the payload. */
const void *payload_at(int32_t offset);

/* Send a word back to probe.py. */
IN_IWRAM void emit(int32_t word);

/* Wait while a screenshot is taken. */
void present(void);

/* Set the bits of a level's pieces from those at an offset in the payload. */
void copy_piece_bits(const hw_level *level, int32_t offset);

/* Jobs, in the order of `ProbeJob` in probe.py. Each reads its arguments as a struct of words. */
void run_tree_queries(const int32_t *arguments);
void run_grid_queries(const int32_t *arguments);
void run_walks(const int32_t *arguments);
void run_hits(const int32_t *arguments);
void run_objects(const int32_t *arguments);
void run_background(const int32_t *arguments);
void run_crowds(const int32_t *arguments);
void run_tags(const int32_t *arguments);
void run_rig_cycles(const int32_t *arguments);
void run_land(const int32_t *arguments);
void run_text(const int32_t *arguments);
void run_stage(const int32_t *arguments);
void run_changes(const int32_t *arguments);
void run_rooms(const int32_t *arguments);
void run_sockets(const int32_t *arguments);
void run_events(const int32_t *arguments);
void run_meanings(const int32_t *arguments);
void run_piece_queries(const int32_t *arguments);
void run_switching(const int32_t *arguments);

#endif
