/* What the actor does to a room's pieces. `collides` has a bit for each that has any lines. */
#ifndef PIECES_H
#define PIECES_H

#include "player.h"

/* Turn off the pieces that the body is in, but for those that collide. Returns how many. */
int pieces_take(hw_visit *visit, const uint8_t *collides, const hw_body *body);

/* Turn off the piece that the body's head has met. Returns whether there is one. */
int pieces_bump(hw_visit *visit, const hw_body *body);

/* Turn off a piece that collides: below or above the player if `down` is 1 or -1, or else in front. Returns whether
 * there is one. */
int pieces_strike(hw_visit *visit, const uint8_t *collides, const player *hero, int down);

#endif
