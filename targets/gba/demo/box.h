/* Without a sprite, the actor is a box with an eye: one object of 16 by 32 pixels. */
#ifndef BOX_H
#define BOX_H

#include "player.h"

/* Draw a box of at most that size into eight sprite tiles, with colours 12 and 13 of a palette bank. */
void box_load(int first_tile, int bank, int width, int height);

/* Show it in an entry of OAM, with the middle of its feet at (x, y) on the screen. Call it in the vertical blank. */
void box_show(int entry, const player *hero, int x, int y, int priority);

#endif
