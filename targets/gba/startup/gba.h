/* The few hardware registers that Halfword's own ROMs use. */
#ifndef GBA_H
#define GBA_H

#include <stdint.h>

#define IO(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define DISPLAY_CONTROL IO(0x000)
#define SCANLINE IO(0x006)
#define BG_CONTROL(n) IO(0x008 + 2 * (n))
#define BG_SCROLL_X(n) IO(0x010 + 4 * (n))
#define BG_SCROLL_Y(n) IO(0x012 + 4 * (n))
#define TIMER_COUNT(n) IO(0x100 + 4 * (n))
#define TIMER_CONTROL(n) IO(0x102 + 4 * (n))
#define KEYS_UP IO(0x130)

#define BG_PALETTE ((volatile uint16_t *)0x05000000)
#define OBJ_PALETTE ((volatile uint16_t *)0x05000200)
#define VRAM ((volatile uint16_t *)0x06000000)
#define OBJ_VRAM ((volatile uint16_t *)0x06010000)
#define OAM ((volatile uint16_t *)0x07000000)

#define SCREEN_WIDTH 240
#define SCREEN_HEIGHT 160
#define SHOW_SPRITES 0x1040 /* with their tiles in rows of one */
#define SHOW_BACKGROUND(n) (0x100 << (n))
#define OBJ_HIDDEN 0x200
#define RGB(r, g, b) ((r) | (g) << 5 | (b) << 10)

enum { KEY_A = 1, KEY_B = 2, KEY_SELECT = 4, KEY_START = 8, KEY_RIGHT = 16, KEY_LEFT = 32, KEY_UP = 64,
       KEY_DOWN = 128, KEY_R = 256, KEY_L = 512 };

#define IN_IWRAM __attribute__((section(".iwram"), target("arm"), noinline, long_call))
#define IN_EWRAM __attribute__((section(".sbss")))

/* Timer 1 counts the overflows of timer 0, which counts cycles. */
#define START_CLOCK() (TIMER_CONTROL(1) = 0, TIMER_CONTROL(1) = 0x84, TIMER_CONTROL(0) = 0x80)
#define STOP_CLOCK() (TIMER_CONTROL(0) = 0, TIMER_COUNT(0) | (uint32_t)TIMER_COUNT(1) << 16)

static inline void wait_for_vblank(void)
{
    while (SCANLINE == SCREEN_HEIGHT) {}
    while (SCANLINE != SCREEN_HEIGHT) {}
}

#endif
