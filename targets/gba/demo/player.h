/* A platform game's hero, on top of hw_move. */
#ifndef PLAYER_H
#define PLAYER_H

#include "halfword.h"

#define PLAYER_WIDTH 16
#define PLAYER_HEIGHT 32

typedef struct {
    hw_body body;
    int climbing;
    int facing_left;
} player;

/* Stand the player with the middle of its feet at (x, y), in pixels. A body with no size is given the one above. */
void player_place(player *hero, int x, int y);

/* Stand it on the longest floor with room above. `world` is HW_LINE_ALPHA or HW_LINE_BETA. */
void player_place_anywhere(player *hero, const hw_level *level, unsigned world);

/* Set its velocity from the keys that are held, and those just pressed. Returns `how` for hw_move. */
unsigned player_control(player *hero, const hw_level *level, unsigned held, unsigned pressed);

#endif
