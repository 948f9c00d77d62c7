/* Start the job that the payload names, and carry its answers out. See probe.h. */
#include "probe.h"

static void (*const jobs[])(const int32_t *) = {
    run_tree_queries, run_grid_queries, run_walks, run_hits, run_objects,
#ifdef HW_GBA
    run_background, run_crowds, run_tags, run_rig_cycles, run_land,
    run_text, run_stage, run_changes, run_rooms, run_sockets, run_events,
    run_meanings, run_piece_queries, run_switching,
#endif
};

static void run_job(void)
{
    const int32_t *job_offset = payload_at(0);
    const int32_t *job = payload_at(*job_offset);
    const int32_t *arguments = job + 1;

    jobs[*job](arguments);
}

#ifdef HW_GBA

enum { RUNNING, WAITING, DONE }; /* the mailbox's states */

#define PRESENTING (-1) /* in place of a count */
#define MAX_WORDS 32768 /* that are emitted before the host must read them */

#define MAILBOX ((volatile struct { int32_t state, count; } *)0x0203fff8)
#define WORDS ((volatile int32_t *)0x02000000)

extern const char __rom_end[];

const void *payload_at(int32_t offset)
{
    return __rom_end + offset;
}

IN_IWRAM void emit(int32_t word)
{
    const int32_t count = MAILBOX->count;
    WORDS[count] = word;
    MAILBOX->count = count + 1;
    if (count + 1 == MAX_WORDS) {
        MAILBOX->state = WAITING;
        while (MAILBOX->state == WAITING) {}
    }
}

void present(void)
{
    MAILBOX->count = PRESENTING;
    MAILBOX->state = WAITING;
    while (MAILBOX->state == WAITING) {}
}

int main(void)
{
    WAIT_CONTROL = WAIT_FAST; /* at which cycles are measured */
    MAILBOX->state = RUNNING;
    MAILBOX->count = 0;
    DISPLAY_CONTROL = FORCE_BLANK; /* a blank screen is quicker to emulate */
    run_job();
    MAILBOX->state = DONE;
    return 0;
}

#else

#include <stdio.h>

#define MAX_ROM_BYTES (32 << 20)

static int32_t payload[MAX_ROM_BYTES / sizeof(int32_t)];

const void *payload_at(int32_t offset)
{
    return (const char *)payload + offset;
}

void emit(int32_t word)
{
    printf("%ld\n", (long)word);
}

int main(int count, char **arguments)
{
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file || !fread(payload, 1, sizeof payload, file))
        return 1;
    fclose(file);
    run_job();
    return 0;
}

#endif
