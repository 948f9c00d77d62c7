/* What the files for rooms share. */
#ifndef HW_ROOM_H
#define HW_ROOM_H

#include "hw_private.h"

/* Whether the game is in world beta now. It may have switched since it entered the room. */
int hw_room_is_beta(const hw_visit *visit);

/* Set up the level of any room, with no movers. */
void hw_room_level(const hw_visit *visit, int room, int is_beta, hw_level *level);

#endif
