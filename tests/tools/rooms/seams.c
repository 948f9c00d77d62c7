/* Walk at random through rooms, and through the one level that they were cut from. Print where they differ. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets.h"
#include "halfword.h"

static int between(int low, int high)
{
    return low + rand() % (high - low + 1);
}

int main(void)
{
    uint8_t room_bits[ROOMS_GAME_PIECE_BYTES], whole_bits[256];
    int crossings = 0, rides = 0;

    for (int walk = 0; walk < 3000; walk++) {
        const int switched = walk % 4 < 2 ? 0 : 0xff; /* every piece, or none */

        memset(room_bits, switched, sizeof room_bits);
        memset(whole_bits, switched, sizeof whole_bits);
        hw_mover lift = {0, 0, 0, 0, {0, 0, 24, 0, 64, HW_LINE_ONE_WAY, 0}}, own_lift = lift;
        hw_level whole = {whole_lnd, whole_alpha_grid, &lift, walk % 2};
        hw_visit visit = {&game_room_set, 0, room_bits};
        hw_body one = {0};

        hw_use_pieces(&whole, whole_pieces, whole_bits);
        one.x = HW_PIXELS(between(16, LEVEL_WHOLE_WIDTH - 32));
        one.y = HW_PIXELS(between(16, LEVEL_WHOLE_HEIGHT - 48));
        one.width = HW_PIXELS(between(4, 15));
        one.height = HW_PIXELS(between(6, 24));
        one.step = HW_PIXELS(between(0, 3));
        lift.x = one.x - HW_PIXELS(4);
        lift.y = one.y + one.height;
        lift.dx = between(-100, 100);
        if (!hw_fits(&whole, &one))
            continue;

        hw_body other = one;
        const hw_room *room = hw_room_get(game_rooms, 0);
        hw_room_enter(&visit, 0);
        other.x -= HW_PIXELS(room->level_x - WORLD_X);
        other.y -= HW_PIXELS(room->level_y - WORLD_Y);
        hw_room_cross(&visit, &other);

        hw_fixed speed = 0;
        for (int frame = 0; frame < 200; frame++) {
            unsigned how = 0;
            if (frame % 25 == 0)
                speed = between(-700, 700);
            one.vx = speed;
            one.vy = HW_PIXELS(6) < one.vy ? one.vy : one.vy + 64;
            if (one.touched & HW_FLOOR && between(0, 20) == 0)
                one.vy = -HW_PIXELS(5);
            if (one.touched & HW_LADDER && walk % 3 == 0) {
                how = HW_CLIMB;
                one.vy = -HW_PIXELS(1);
            }
            other.vx = one.vx;
            other.vy = one.vy;

            room = hw_room_get(game_rooms, visit.room);
            const hw_fixed dx = HW_PIXELS(room->level_x - WORLD_X), dy = HW_PIXELS(room->level_y - WORLD_Y);
            lift.x += lift.dx;
            own_lift = lift;
            own_lift.x -= dx;
            own_lift.y -= dy;
            visit.level.movers = &own_lift;
            visit.level.mover_count = whole.mover_count;

            hw_move(&whole, &one, how);
            hw_room_move(&visit, &other, how);
            if (one.x != other.x + dx || one.y != other.y + dy || (one.touched ^ other.touched) & ~(HW_OUTSIDE | HW_SLOPE)) {
                printf("walk %d, frame %d: (%d, %d) %d by %d, touching %#x; and (%d, %d), touching %#x\n", walk, frame,
                        one.x, one.y, one.width, one.height, one.touched, other.x + dx, other.y + dy, other.touched);
                break;
            }
            rides += other.floor == HW_MOVER(0);
            if (hw_room_cross(&visit, &other)) {
                crossings++;
                other.floor = one.floor < 0 ? one.floor : 0; /* as a game would, which gave the lift to the new room */
            }
        }
    }
    printf("%d %d\n", crossings, rides);
    return 0;
}
