/* The job that plays scenes. stage.py writes its script, and links what that points to into the payload. */
#include "probe.h"

#ifdef HW_GBA

#define MAX_INSTANCES 128

enum { END, LOAD, CAMERA, PLAY, SHOW, CLEAR, PRINT, FADE, SWAP, COMMIT, PRESENT, POSE, PIECES, PIECE_CHANGED };

typedef struct {
    int32_t action, a, b, c, d, e;
} command;

typedef struct {
    int32_t script, is_timed;
} stage_job;

static void perform(const command *next, hw_stage *stage, hw_instance *instances)
{
    switch (next->action) {
    case LOAD:
        hw_scene_load(stage, payload_at(next->a));
        break;
    case CAMERA:
        hw_camera_move(stage, next->a, next->b);
        break;
    case PLAY:
        hw_play(&instances[next->a], payload_at(next->b), next->c);
        break;
    case SHOW:
        instances[next->a].depth = next->d;
        instances[next->a].how = (unsigned)next->e;
        hw_show(stage, &instances[next->a], next->b, next->c);
        break;
    case POSE:
        instances[next->a].animation.frame = next->b;
        break;
    case PIECES:
        hw_stage_pieces(stage, payload_at(next->a));
        break;
    case PIECE_CHANGED:
        stage->switched = payload_at(next->a); /* a game would change the bit where it is */
        hw_piece_changed(stage, next->b);
        break;
    case CLEAR:
        hw_canvas_clear(&stage->text);
        break;
    case PRINT:
        hw_print(&stage->text, payload_at(next->a), next->b, next->c, payload_at(next->d));
        break;
    case FADE:
        hw_fade(stage, next->a);
        break;
    case SWAP:
        hw_swap_palette(stage, next->a, payload_at(next->b), next->c);
        break;
    case COMMIT:
        hw_commit(stage);
        break;
    }
}

/* Presents the screens that the script asks for, or else emits the cycles of each command. */
void run_stage(const int32_t *arguments)
{
    hw_instance instances[MAX_INSTANCES] = {0};
    const stage_job *job = (const stage_job *)arguments;
    hw_stage stage = {0};

    for (const command *next = payload_at(job->script); next->action != END; next++) {
        if (next->action == COMMIT && job->is_timed)
            wait_for_vblank(); /* VRAM is slower while it is being drawn from */
        START_CLOCK();
        perform(next, &stage, instances);
        const uint32_t cycles = STOP_CLOCK();

        if (job->is_timed)
            emit((int32_t)cycles);
        else if (next->action == PRESENT)
            present();
    }
}

#endif
