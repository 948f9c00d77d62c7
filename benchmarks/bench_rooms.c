/* Times each call for rooms, in the Tiled world of bench_rooms.py, which builds it. */
#include "assets.h"
#include "gba.h"
#include "halfword.h"

#define RESULTS ((volatile uint32_t *)0x02000000) /* their count, and then each, in the order of CALLS */
#define LAST (ROOMS_GAME_COUNT - 1)

#define TIME(call)                \
    do {                          \
        START_CLOCK();            \
        call;                     \
        *result++ = STOP_CLOCK(); \
    } while (0)

static hw_stage stage;
static hw_visit visit = {&game_room_set};

/* Drop a body to the floor, and set it walking. */
static void walk_from(hw_body *body, int x)
{
    body->x = HW_PIXELS(x);
    body->y = HW_PIXELS(240);
    body->vx = 0;
    body->vy = HW_PIXELS(100);
    hw_room_move(&visit, body, 0);
    body->vx = HW_PIXELS(2);
    body->vy = HW_PIXELS(1) / 4;
}

int main(void)
{
    hw_body body = {0, 0, HW_PIXELS(12), HW_PIXELS(24), 0, 0, HW_PIXELS(2)};
    volatile uint32_t *result = RESULTS + 1;
    const hw_room *last = hw_room_get(game_rooms, LAST);

    WAIT_CONTROL = WAIT_FAST;
    TIME(hw_room_enter(&visit, GAME_ROOM_ROOM21));
    walk_from(&body, 24);
    TIME(hw_move(&visit.level, &body, 0));
    walk_from(&body, 24);
    TIME(hw_room_move(&visit, &body, 0));
    TIME(hw_room_cross(&visit, &body));
    walk_from(&body, -4);
    TIME(hw_room_move(&visit, &body, 0));
    body.x = HW_PIXELS(-8);
    TIME(hw_room_cross(&visit, &body));
    TIME(hw_room_follow(&visit, 0, &body));
    TIME(hw_room_at(game_rooms, 0, 0, last->x, last->y));
    TIME(hw_room_find(game_rooms, hw_text(game_rooms, last->name)));
    visit.stage = &stage;
    TIME(hw_room_enter(&visit, 0); hw_camera_move(&stage, 0, 0); hw_commit(&stage));
    TIME(hw_room_enter(&visit, 1); hw_camera_move(&stage, 0, 0); hw_commit(&stage));
    RESULTS[0] = (uint32_t)(result - RESULTS - 1);
    return 0;
}
