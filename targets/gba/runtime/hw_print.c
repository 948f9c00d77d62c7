/* Printing on a canvas.
 *
 * Glyphs are drawn into two columns of tiles on the stack: the one that the pen is in, and the next. When the pen
 * leaves a column, its tiles go to VRAM whole. hw_pen_run does that for the glyphs that have quick words, and is the
 * only part in IWRAM. The code in ROM hands it every other glyph a strip at a time.
 */
#include "hw_text.h"

#define COLUMN_BITS (HW_CELL * HW_PIXEL_BITS)
#define COLUMN_ROWS (HW_CELL + HW_FONT_MAX_HEIGHT + HW_QUAD) /* with room for the padding of a strip's last quad */
#define CANVAS_PIXELS (HW_CANVAS_CELLS * HW_CELL)
#define LOW_BITS 0x11111111u /* of each pixel */

#define PEN_TILES 0x000000ffu /* that show, in a column */
#define PEN_BLANK 0xffff0000u /* the canvas's */

/* The assembly loads these in runs, so their order matters. */
typedef struct {
    uint32_t free;   /* the canvas's */
    uintptr_t tiles; /* where the tile of map entry 0 would be */

    const uint8_t *text;
    int shift;                /* bits from the column's left edge to the pen */
    uint32_t *current, *next; /* the row of each column that the font's ink_top is on */
    const uint32_t *pixels;
    const uint32_t *quick;

    int column;
    int lead; /* rows from `current` to the first tile that shows */
    uint32_t tiles_and_blank;
    volatile uint16_t *cells; /* the row of the screenblock that that tile is in */

    uint32_t ran_out; /* of tiles */
    int ink_end;      /* the x from which nothing has been drawn yet */
    uint32_t columns[2][COLUMN_ROWS];
} hw_pen;

/* Draw a row of pixels over another. */
static inline uint32_t over(uint32_t above, uint32_t below)
{
    uint32_t opaque = above | above >> 1;

    opaque = (opaque | opaque >> 2) & LOW_BITS;
    return (below & ~(opaque * 15)) | above;
}

#ifdef HW_ASSEMBLY

HW_ASSERT(offsetof(hw_pen, text) == 8 && offsetof(hw_pen, column) == 8 + 24 && offsetof(hw_pen, ran_out) == 8 + 40);
HW_ASSERT(HW_QUICK_ADVANCE == 0x7f && HW_QUICK_TOP == 0x1f80 && HW_QUICK_QUADS == 0x3e000);

/* The portable C below, in 400 bytes at most. r0 points at the pen's `text`. */
HW_FAR HW_ASSEMBLY static void hw_pen_run(HW_UNUSED hw_pen *pen)
{
    __asm__("    add r0, r0, #8\n"
            "    push {r0, r4-r11, lr}\n"
            "    b 1f\n"

            /* Leave a column. */
            "3:  mov r12, r10\n"
            "    stmib r0, {r2, r11, r12}\n"
            "    add r5, r0, #24\n"
            "    ldmia r5, {r1-r4}\n" /* column, lead, tiles_and_blank, cells */
            "    add r6, r1, #1\n"
            "    str r6, [r5]\n"
            "    cmp r1, #32\n"
            "    bhs 1f\n"
            "    add r1, r4, r1, lsl #1\n"
            "    add r2, r10, r2, lsl #2\n"

            /* Show the tile at r2 in the cell at r1. Most that have any ink have some in their first or last row. */
            "4:  ldmia r2, {r4-r11}\n"
            "    orrs r12, r4, r11\n"
            "    beq 10f\n"
            "11: ldrh r12, [r1]\n"
            "    cmp r12, r3, lsr #16\n"
            "    bne 7f\n"
            "    ldmdb r0, {r12, lr}\n" /* free, tiles */
            "    cmp r12, r3, lsr #16\n"
            "    beq 9f\n"
            "    strh r12, [r1]\n"
            "    ldr r12, [lr, r12, lsl #5]!\n"
            "    str r12, [r0, #-8]\n"
            "    stmia lr, {r4-r11}\n"
            "5:  mov r4, #0\n"
            "    mov r5, #0\n"
            "    mov r6, #0\n"
            "    mov r7, #0\n"
            "    stmia r2!, {r4-r7}\n"
            "    stmia r2!, {r4-r7}\n"
            "6:  add r1, r1, #64\n"
            "    sub r3, r3, #1\n"
            "    tst r3, #0xff\n"
            "    bne 4b\n"

            /* Take the next character. */
            "1:  ldmia r0, {r1, r8, r10, r11, r12, lr}\n" /* text, shift, current, next, pixels, quick */
            "    subs r2, r8, #32\n"
            "    bge 3b\n"
            "    ldrsb r3, [r1], #1\n"
            "    cmp r3, #0\n"
            "    ldrgt r3, [lr, r3, lsl #2]\n"
            "    cmpgt r3, #0\n"
            "    pople {r0, r4-r11, lr}\n"
            "    bxle lr\n"
            "    and r2, r3, #0x7f\n" /* advance */
            "    add r2, r8, r2, lsl #2\n"
            "    stmia r0, {r1, r2}\n"
            "    ands lr, r3, #0x3e000\n" /* quads */
            "    beq 1b\n"
            "    and r2, r3, #0x1f80\n" /* top */
            "    add r10, r10, r2, lsr #5\n"
            "    add r11, r11, r2, lsr #5\n"
            "    mov r3, r3, lsr #18\n" /* first quad */
            "    add r12, r12, r3, lsl #4\n"
            "    rsb r9, r8, #32\n"

            /* Draw a quad. */
            "2:  ldmia r12!, {r0-r3}\n"
            "    ldmia r10, {r4-r7}\n"
            "    orr r4, r4, r0, lsl r8\n"
            "    orr r5, r5, r1, lsl r8\n"
            "    orr r6, r6, r2, lsl r8\n"
            "    orr r7, r7, r3, lsl r8\n"
            "    stmia r10!, {r4-r7}\n"
            "    mov r0, r0, lsr r9\n"
            "    mov r1, r1, lsr r9\n"
            "    mov r2, r2, lsr r9\n"
            "    mov r3, r3, lsr r9\n"
            "    stmia r11!, {r0-r3}\n"
            "    subs lr, lr, #0x2000\n"
            "    bne 2b\n"
            "    ldr r0, [sp]\n"
            "    b 1b\n"

            /* It may be empty. */
            "10: orr r12, r5, r6\n"
            "    orr r12, r12, r7\n"
            "    orr r12, r12, r8\n"
            "    orr r12, r12, r9\n"
            "    orrs r12, r12, r10\n"
            "    bne 11b\n"
            "    add r2, r2, #32\n"
            "    b 6b\n"

            /* The cell has a tile already: draw over it. */
            "7:  ldr lr, [r0, #-4]\n" /* tiles */
            "    add lr, lr, r12, lsl #5\n"
            "    ldr r8, 0f\n"
            "    mov r4, #28\n"
            "8:  ldr r5, [r2, r4]\n"
            "    orr r6, r5, r5, lsr #1\n"
            "    orr r6, r6, r6, lsr #2\n"
            "    and r6, r6, r8\n"
            "    rsb r6, r6, r6, lsl #4\n"
            "    ldr r7, [lr, r4]\n"
            "    bic r7, r7, r6\n"
            "    orr r7, r7, r5\n"
            "    str r7, [lr, r4]\n"
            "    subs r4, r4, #4\n"
            "    bge 8b\n"
            "    b 5b\n"

            /* There is no free tile. */
            "9:  str r0, [r0, #40]\n" /* ran_out */
            "    b 5b\n"
            "0:  .word 0x11111111\n");
}

/* Thumb stores single words from ROM at less than half this speed. */
static inline void clear_tiles(uint32_t *rows, int count)
{
    register uint32_t zero_0 __asm__("r0") = 0;
    register uint32_t zero_1 __asm__("r1") = 0;
    register uint32_t zero_2 __asm__("r2") = 0;
    register uint32_t zero_3 __asm__("r3") = 0;

    while (count--)
        __asm__ volatile("stmia %0!, {r0-r3}\n"
                         "stmia %0!, {r0-r3}"
                         : "+l"(rows)
                         : "r"(zero_0), "r"(zero_1), "r"(zero_2), "r"(zero_3)
                         : "memory");
}

#else

static void clear_tiles(uint32_t *rows, int count)
{
    for (int row = 0; row < count * HW_CELL; row++)
        rows[row] = 0;
}

static void show_tile(hw_pen *pen, volatile uint16_t *cell, const uint32_t *rows)
{
    const uint32_t blank = (uint32_t)HW_GET(PEN_BLANK, pen->tiles_and_blank);
    const int is_new = *cell == blank;
    volatile hw_word *tile;

    if (is_new && pen->free == blank) {
        pen->ran_out = 1;
        return;
    }
    if (is_new)
        *cell = (uint16_t)pen->free;
    tile = (volatile hw_word *)(pen->tiles + *cell * HW_CELL * sizeof *tile);
    if (is_new)
        pen->free = tile[0];
    for (int row = 0; row < HW_CELL; row++)
        tile[row] = over(rows[row], is_new ? 0 : tile[row]);
}

static void leave_column(hw_pen *pen)
{
    uint32_t *const left = pen->current;
    const int column = pen->column++;

    pen->shift -= COLUMN_BITS;
    pen->current = pen->next;
    pen->next = left;
    for (int i = 0; column < HW_CANVAS_CELLS && i < HW_GET(PEN_TILES, pen->tiles_and_blank); i++) {
        uint32_t *rows = left + pen->lead + i * HW_CELL;

        if (rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5] | rows[6] | rows[7])
            show_tile(pen, pen->cells + i * HW_CANVAS_CELLS + column, rows);
        clear_tiles(rows, 1);
    }
}

/* Leave the columns that the pen is past, and draw up to the first character that has no quick word.
 * There must be no ink to the right of the pen. */
static void hw_pen_run(hw_pen *pen)
{
    for (;;) {
        uint32_t word;
        const uint32_t *rows;
        int top;

        while (pen->shift >= COLUMN_BITS)
            leave_column(pen);
        word = *pen->text < 0x80 ? pen->quick[*pen->text] : 0;
        if (!word)
            return;
        rows = pen->pixels + HW_GET(HW_QUICK_FIRST_QUAD, word) * HW_QUAD;
        top = HW_GET(HW_QUICK_TOP, word);
        for (int row = 0; row < HW_GET(HW_QUICK_QUADS, word) * HW_QUAD; row++) {
            pen->current[top + row] |= rows[row] << pen->shift;
            pen->next[top + row] = rows[row] >> 1 >> (COLUMN_BITS - 1 - pen->shift);
        }
        pen->shift += HW_GET(HW_QUICK_ADVANCE, word) * HW_PIXEL_BITS;
        pen->text++;
    }
}

#endif

static void run(hw_pen *pen, const uint8_t *text, const uint32_t *quick, const uint32_t *pixels)
{
    pen->text = text;
    pen->quick = quick;
    pen->pixels = pixels;
    hw_pen_run(pen);
}

/* Move the pen to the right, to `shift`, and show the columns that it leaves. */
static void skip(hw_pen *pen, int shift)
{
    static const uint32_t no_words[1] = {0};

    pen->shift = shift;
    run(pen, (const uint8_t *)no_words, no_words, 0);
}

static void start_columns(hw_pen *pen, int x)
{
    clear_tiles(pen->current + pen->lead, HW_GET(PEN_TILES, pen->tiles_and_blank));
    clear_tiles(pen->next + pen->lead, HW_GET(PEN_TILES, pen->tiles_and_blank));
    pen->column = (int)((unsigned)x / HW_CELL);
    pen->ink_end = 0;
}

/* Put the pen at an x within the canvas. Kerning may take it back to a column that it has left. */
static void move(hw_pen *pen, int x)
{
    if (x < pen->column * HW_CELL) {
        skip(pen, 2 * COLUMN_BITS);
        start_columns(pen, x);
    }
    pen->shift = (x - pen->column * HW_CELL) * HW_PIXEL_BITS;
}

/* Draw a strip that overlaps earlier ink, or that starts `cut` pixels left of the canvas. */
static void draw_over(hw_pen *pen, const hw_font_glyph *glyph, const uint32_t *rows, int cut)
{
    skip(pen, pen->shift);
    for (int row = glyph->top; row < glyph->top + glyph->quads * HW_QUAD; row++) {
        const uint32_t pixels = *rows++ >> cut * HW_PIXEL_BITS;

        if (!pixels)
            continue;
        pen->current[row] = over(pixels << pen->shift, pen->current[row]);
        pen->next[row] = over(pixels >> 1 >> (COLUMN_BITS - 1 - pen->shift), pen->next[row]);
    }
}

static void draw_glyph(hw_pen *pen, const hw_cursor *cursor, const uint32_t *pixels)
{
    static const uint8_t one_strip[] = {1, 0};
    const hw_font_glyph *glyph = cursor->glyph;
    const uint32_t *rows = pixels + glyph->first_quad * HW_QUAD;
    const int left = cursor->x + glyph->left;
    const int end = HW_MIN(left + glyph->width, CANVAS_PIXELS);
    uint32_t words[2];

    words[0] = 0;
    words[1] = HW_PUT(HW_QUICK_TOP, glyph->top) | HW_PUT(HW_QUICK_QUADS, glyph->quads);
    for (int x = left; x < end; x += HW_CELL, rows += glyph->quads * HW_QUAD) {
        if (x <= -HW_CELL)
            continue;
        move(pen, HW_MAX(x, 0));
        if (x < pen->ink_end)
            draw_over(pen, glyph, rows, HW_MAX(-x, 0));
        else
            run(pen, one_strip, words, rows);
    }
    pen->ink_end = HW_MAX(pen->ink_end, end);
}

/* Whether the next character can be left to hw_pen_run, with the pen at `x`. */
static int is_quick(const hw_pen *pen, const hw_cursor *cursor, int x)
{
    return x >= pen->ink_end && x < CANVAS_PIXELS && hw_cursor_peek(cursor);
}

static void print_line(hw_pen *pen, hw_cursor *cursor)
{
    const uint32_t *pixels = HW_AT(cursor->font, cursor->font->pixels);

    start_columns(pen, HW_MAX(cursor->x, 0));
    for (;;) {
        const int x = cursor->x + (cursor->glyph ? cursor->glyph->advance : 0);

        if (is_quick(pen, cursor, x)) {
            move(pen, x);
            run(pen, cursor->text, cursor->font->quick, pixels);
            cursor->text = pen->text;
            cursor->x = pen->ink_end = pen->column * HW_CELL + pen->shift / HW_PIXEL_BITS;
            cursor->glyph = 0;
        }
        if (!*cursor->text || !hw_cursor_step(cursor))
            break;
        draw_glyph(pen, cursor, pixels);
    }
    skip(pen, pen->ink_end > (pen->column + 1) * HW_CELL ? 2 * COLUMN_BITS : COLUMN_BITS);
}

/* Point the pen at the cells of a line whose ink starts at `top`. Returns whether any are within the canvas. */
static int start_line(hw_pen *pen, const hw_canvas *canvas, int top, int height)
{
    const int first = HW_MAX(top, 0) & -HW_CELL;
    const int end = HW_MIN(top + height, CANVAS_PIXELS);

    if (end <= first)
        return 0;
    pen->current = pen->columns[0] + (top & (HW_CELL - 1));
    pen->next = pen->columns[1] + (top & (HW_CELL - 1));
    pen->lead = first - top;
    pen->cells = canvas->screenblock + first * (HW_CANVAS_CELLS / HW_CELL);
    pen->tiles_and_blank = (uint32_t)(end - first + HW_CELL - 1) / HW_CELL | HW_PUT(PEN_BLANK, canvas->blank);
    return 1;
}

int hw_print(hw_canvas *canvas, const hw_font *font, int x, int y, const char *text)
{
    const hw_font_header *header = font->glyphs;
    hw_cursor cursor;
    hw_pen pen;

    cursor.font = header;
    cursor.text = (const uint8_t *)text;
    cursor.glyph = 0;
    pen.tiles = (uintptr_t)canvas->charblock - (canvas->blank & HW_ENTRY_BANK) * HW_CELL * sizeof(uint32_t);
    pen.free = canvas->free;
    pen.ran_out = 0;
    do {
        cursor.x = x;
        if (start_line(&pen, canvas, y + header->ink_top, header->ink_height))
            print_line(&pen, &cursor);
        else
            while (hw_cursor_step(&cursor)) {}
        y += header->line_height;
    } while (*cursor.text++);
    canvas->free = pen.free;
    return !pen.ran_out;
}

int hw_print_number(hw_canvas *canvas, const hw_font *font, int x, int y, int32_t number, int min_digits)
{
    char text[HW_NUMBER_SIZE];

    return hw_print(canvas, font, x, y, hw_number_text(text, number, min_digits));
}
