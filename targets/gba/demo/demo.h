/* What the demo plays. contents.py writes it, and it follows the program in ROM. */
#ifndef DEMO_H
#define DEMO_H

#include "halfword.h"

typedef struct {
    const void *bank;
    const void *grids[2];      /* for each world; the second may be null */
    const hw_scene *scenes[2]; /* likewise */
    int width, height;
    int has_start, start_x, start_y;
    int from_above;
} demo_room;

enum { STAND, RUN, JUMP, CLIMB, ACTIONS };

typedef struct {
    hw_sprite sprite;                    /* all zero if there is none */
    int feet_x, feet_y, mirrored_feet_x; /* from its origin */
    int tags[ACTIONS];
} demo_actor;

typedef struct {
    const demo_room *rooms;
    int room_count;
    demo_actor actor;
} demo_contents;

#endif
