/* Jobs that read a sprite's sockets, hit boxes and events. marks.py is the other end. */
#include "probe.h"

#ifdef HW_GBA

typedef struct {
    int32_t sprite, frame_count, socket_count, box_count, x, y;
} sockets_job;

typedef struct {
    int32_t sprite, is_cutout, tag_count, tick_count, plays, play_count;
} events_job;

typedef struct {
    int32_t is_shown, ticks_per_call;
} play;

#define ROW_WORDS 6

static void emit_row(const int32_t words[ROW_WORDS])
{
    for (int i = 0; i < ROW_WORDS; i++)
        emit(words[i]);
}

static void emit_marks(const sockets_job *job, int frame, unsigned how)
{
    const hw_sprite *sprite = payload_at(job->sprite);
    const int x = job->x;
    const int y = job->y;

    for (int which = 0; which < job->socket_count; which++) {
        hw_socket socket;
        START_CLOCK();
        hw_sprite_socket(sprite, frame, which, x, y, how, &socket);
        const int32_t cycles = (int32_t)STOP_CLOCK();
        emit_row((const int32_t[]){cycles, socket.x, socket.y, socket.angle, 0, 0});
    }
    for (int which = 0; which < job->box_count; which++) {
        hw_box box;
        START_CLOCK();
        const int is_present = hw_sprite_box(sprite, frame, which, x, y, how, &box);
        const int32_t cycles = (int32_t)STOP_CLOCK();
        emit_row((const int32_t[]){cycles, is_present, box.x0, box.y0, box.x1, box.y1});
    }
}

/* Emits a row for each socket and then each hit box of each frame, as drawn and then mirrored. */
void run_sockets(const int32_t *arguments)
{
    const sockets_job *job = (const sockets_job *)arguments;

    for (int frame = 0; frame < job->frame_count; frame++) {
        emit_marks(job, frame, 0);
        emit_marks(job, frame, HW_MIRRORED);
    }
}

static void emit_events(hw_animation *animation)
{
    START_CLOCK();
    const uint32_t events = hw_animation_events(animation);
    const uint32_t cycles = STOP_CLOCK();

    emit((int32_t)cycles);
    emit((int32_t)events);
}

static void play_tag(const events_job *job, int tag, const play *how, hw_stage *stage)
{
    const hw_sprite *sprite = payload_at(job->sprite);
    hw_instance instance = {0};

    if (!how->is_shown)
        hw_animation_start(&instance.animation, sprite, tag);
    for (int tick = 0; tick < job->tick_count; tick++) {
        if (how->is_shown) {
            hw_play(&instance, sprite, tag);
            hw_show(stage, &instance, -1000, 0); /* off the screen, so that nothing takes time to draw */
            hw_show(stage, &instance, 1000, 0);
            hw_commit(stage);
        } else if (tick) {
            hw_animation_tick(&instance.animation);
        }
        if ((tick + 1) % how->ticks_per_call == 0) {
            emit_events(&instance.animation);
            emit((int32_t)hw_animation_events(&instance.animation));
        }
    }
}

/* Plays each tag in each way. Each time that it asks, it emits the cycles, the events, and a second call's events. */
void run_events(const int32_t *arguments)
{
    const events_job *job = (const events_job *)arguments;
    const play *plays = payload_at(job->plays);
    hw_role role = {0};
    hw_scene scene = {0};
    hw_stage stage = {0};

    role.sprite = *(const hw_sprite *)payload_at(job->sprite);
    role.slot_count = 1;
    role.is_cutout = job->is_cutout;
    scene.display = FORCE_BLANK;
    scene.cast = &role;
    scene.role_count = 1;
    hw_scene_load(&stage, &scene);
    for (int tag = 0; tag < job->tag_count; tag++)
        for (int i = 0; i < job->play_count; i++)
            play_tag(job, tag, &plays[i], &stage);
}

#endif
