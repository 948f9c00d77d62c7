/* What the demo plays. contents.py writes it, and it follows the program in ROM. */
#ifndef DEMO_H
#define DEMO_H

#include "halfword.h"

/* What the demo knows of a room, beyond its row of the table. */
typedef struct {
    const hw_scene *scenes[2]; /* for each world; null if the table has the scene */
    const uint8_t *collides;   /* a bit for each piece that has any lines */
    int has_start, start_x, start_y;
    int from_above;
} demo_room;

enum { STAND, RUN, JUMP, CLIMB, ACTIONS };

/* Its sprite is all of each scene's cast. */
typedef struct {
    int feet_x, feet_y, mirrored_feet_x; /* from its origin */
    int tags[ACTIONS];
} demo_actor;

/* One of the game's tables of rooms, or the demo's own of the levels that are in none. */
typedef struct {
    const hw_room_set *set;
    const demo_room *rooms;
    int body_height; /* a body is half as wide */
    demo_actor actor;
} demo_table;

typedef struct {
    int table_count;
    const demo_table *tables[];
} demo_contents;

#endif
