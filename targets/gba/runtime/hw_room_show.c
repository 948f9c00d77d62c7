/* Loading a room's scene. It has a file of its own, so that a game without scenes links none of their code. */
#include "hw_room.h"

void hw_room_show(hw_visit *visit)
{
    hw_scene_load(visit->stage, visit->rooms->assets[visit->room].scene);
    if (visit->level.switched)
        hw_stage_pieces(visit->stage, visit->level.switched);
}
