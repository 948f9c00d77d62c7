/* Switching a room's piece. It has a file of its own, so that only a game that calls it links the code for pieces. */
#include "hw_room.h"

int hw_room_switch(hw_visit *visit, int piece, int on)
{
    if (!visit->level.pieces || !hw_piece_set(&visit->level, piece, on))
        return 0;
    if (visit->stage)
        hw_piece_changed(visit->stage, piece);
    return 1;
}
