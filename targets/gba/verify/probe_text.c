/* The job that prints. It makes the calls that text.py lists, and emits each one's result and cycles. */
#include "probe.h"

#ifdef HW_GBA

/* None of these is 0, so that a runtime that ignored one would show. */
#define CHARBLOCK 1
#define SCREENBLOCK 5
#define FIRST_TILE 3
#define BANK 9

#define CHARBLOCK_HALVES 0x2000

enum { START, CLEAR, ERASE, PRINT, PRINT_NUMBER, MEASURE, FIND_BOX, ERASE_FOUND_BOX, PRESENT };

typedef struct {
    int32_t font, backdrop, calls, call_count;
} text_job;

typedef struct {
    int32_t function, arguments[4];
} text_call;

#define TIMED(statement)       \
    do {                       \
        START_CLOCK();         \
        statement;             \
        cycles = STOP_CLOCK(); \
    } while (0)

void run_text(const int32_t *arguments)
{
    const text_job *job = (const text_job *)arguments;
    const hw_font *font = payload_at(job->font);
    const text_call *calls = payload_at(job->calls);
    volatile uint16_t *const charblock = VRAM + CHARBLOCK * CHARBLOCK_HALVES;
    hw_canvas canvas;
    hw_box found = {0, 0, -1, -1};

    hw_load(BG_PALETTE + BANK * PALETTE_BANK_COLOURS, font->palette, 2 * PALETTE_BANK_COLOURS, 0);
    BG_PALETTE[0] = (uint16_t)job->backdrop;
    BG_CONTROL(0) = BG_CHARBLOCK(CHARBLOCK) | BG_SCREENBLOCK(SCREENBLOCK);
    for (int i = 0; i < job->call_count; i++) {
        const int32_t *given = calls[i].arguments;
        const int x = given[0];
        const int y = given[1];
        const char *text = payload_at(calls[i].function == MEASURE ? given[0] : given[2]);
        const hw_box box = {given[0], given[1], given[2], given[3]};
        uint32_t cycles = 0;
        int result = 0;

        switch (calls[i].function) {
        case START:
            TIMED(hw_canvas_start(&canvas, charblock, SCREENBLOCK_VRAM(SCREENBLOCK), FIRST_TILE, given[0], BANK));
            break;
        case CLEAR:
            TIMED(hw_canvas_clear(&canvas));
            break;
        case ERASE:
            TIMED(hw_canvas_erase(&canvas, &box));
            break;
        case PRINT:
            TIMED(result = hw_print(&canvas, font, x, y, text));
            break;
        case PRINT_NUMBER:
            TIMED(result = hw_print_number(&canvas, font, x, y, given[2], given[3]));
            break;
        case MEASURE:
            TIMED(result = hw_text_width(font, text));
            break;
        case FIND_BOX:
            TIMED(hw_text_box(font, x, y, text, &found));
            break;
        case ERASE_FOUND_BOX:
            TIMED(hw_canvas_erase(&canvas, &found));
            break;
        case PRESENT:
            DISPLAY_CONTROL = SHOW_BACKGROUND(0);
            present();
            DISPLAY_CONTROL = FORCE_BLANK;
            continue;
        }
        emit(result);
        emit((int32_t)cycles);
    }
}

#endif
