// A Butano game that prints a line in each of Halfword's sprite fonts.

#include "bn_core.h"
#include "bn_sprite_ptr.h"
#include "bn_sprite_text_generator.h"
#include "bn_vector.h"

#include "font_fixed.h"
#include "font_large.h"
#include "font_small.h"
#include "font_wide.h"

int main()
{
    bn::core::init();

    const bn::sprite_font fonts[] = {
        bn::sprite_fonts::fixed, bn::sprite_fonts::small, bn::sprite_fonts::wide, bn::sprite_fonts::large,
    };
    const char* const lines[] = {"A~ !z", "Aé 1!~Ж", "剣z 😀A!", "é! 剣"};
    bn::vector<bn::sprite_ptr, 64> sprites;

    for(int index = 0; index < 4; ++index)
    {
        // Butano places the middle of a sprite, from the middle of the screen.
        const int height = fonts[index].item().shape_size().height();
        bn::sprite_text_generator(fonts[index]).generate(10 - 120, 20 * index + height / 2 - 80, lines[index], sprites);
    }

    while(true)
    {
        bn::core::update();
    }
}
