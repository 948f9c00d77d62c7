/* Times a frame of 32 moving, animated sprites, as a game would write it, and then each call alone.
 * bench_scenes.py builds it. */
#include "assets.h"
#include "gba.h"
#include "halfword.h"

#define COUNT 32
#define FRAMES 240
#define RESULTS ((volatile uint32_t *)0x02000000) /* their count, each frame, and then each call */

static const hw_sprite arts[] = {SPRITES};
static hw_stage stage;
static hw_instance instances[COUNT];
static struct {
    int x, y;
} places[COUNT];

#define TIME(call)                \
    do {                          \
        START_CLOCK();            \
        call;                     \
        *result++ = STOP_CLOCK(); \
    } while (0)

/* They are in the order of CALLS in bench_scenes.py. Returns the end of the results. */
static volatile uint32_t *time_calls(volatile uint32_t *result)
{
    hw_instance *instance = &instances[0];

    hw_commit(&stage);
    wait_for_vblank();
    TIME(hw_commit(&stage));
    TIME(hw_camera_move(&stage, 1, 1));
    TIME(hw_camera_follow(&stage, 0, 0));
    TIME(hw_play(instance, &arts[0], 0));
    TIME(hw_play(instance, &arts[0], 1));
    TIME(hw_show(&stage, instance, 50, 50));
    TIME(hw_show(&stage, &instances[1], -500, 50));
    TIME(hw_fade(&stage, -8));
    TIME(hw_swap_palette(&stage, 0, arts[0].palette, 16));
    TIME(hw_commit(&stage));
    return result;
}

int main(void)
{
    WAIT_CONTROL = WAIT_FAST;
    for (unsigned i = 0, art = 0; i < COUNT; i++) {
        hw_play(&instances[i], &arts[art], 0);
        art = art + 1 < sizeof arts / sizeof *arts ? art + 1 : 0;
        places[i].x = (int)i * 5;
        places[i].y = (int)i * 37 & 127;
    }
    hw_scene_load(&stage, &crowd_scene);
    hw_camera_move(&stage, 0, 0);

    for (int frame = 0; frame < FRAMES; frame++) {
        const int step = frame & 32 ? -1 : 1;

        wait_for_vblank();
        START_CLOCK();
        for (int i = 0; i < COUNT; i++) {
            places[i].x += step;
#ifdef SORTED
            instances[i].depth = -places[i].y;
#endif
            hw_show(&stage, &instances[i], places[i].x, places[i].y);
        }
        hw_commit(&stage);
        RESULTS[1 + frame] = STOP_CLOCK();
    }
    RESULTS[0] = (uint32_t)(time_calls(RESULTS + 1 + FRAMES) - (RESULTS + 1));
    return 0;
}
