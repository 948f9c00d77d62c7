/* Times a frame of 32 moving, animated sprites, as a game would write it. bench_scenes.py builds it. */
#include "assets.h"
#include "gba.h"
#include "halfword.h"

#define COUNT 32
#define FRAMES 240
#define RESULTS ((volatile uint32_t *)0x02000000) /* the count of frames, the load, and then each frame */

static const hw_sprite arts[] = {SPRITES};
static hw_stage stage;
static hw_instance instances[COUNT];
static struct {
    int x, y;
} places[COUNT];

int main(void)
{
    WAIT_CONTROL = WAIT_FAST;
    for (unsigned i = 0, art = 0; i < COUNT; i++) {
        hw_play(&instances[i], &arts[art], 0);
        art = art + 1 < sizeof arts / sizeof *arts ? art + 1 : 0;
        places[i].x = (int)i * 5;
        places[i].y = (int)i * 37 & 127;
    }
    START_CLOCK();
    hw_scene_load(&stage, &crowd_scene);
    hw_camera_move(&stage, 0, 0);
    RESULTS[1] = STOP_CLOCK();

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
        RESULTS[2 + frame] = STOP_CLOCK();
    }
    RESULTS[0] = FRAMES;
    return 0;
}
