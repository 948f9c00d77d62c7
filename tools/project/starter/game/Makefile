PREFIX := $(if $(DEVKITARM),$(DEVKITARM)/bin/)arm-none-eabi-

include halfword.mk

SOURCES := $(wildcard src/*.c src/*.s) $(HALFWORD_SOURCES)
OBJECTS := $(SOURCES:%=build/obj/%.o)
FLAGS := -mcpu=arm7tdmi -mthumb -O2 -Wall -Wextra -ffreestanding -I$(HALFWORD_INCLUDE)

build/game.gba: build/game.elf
	$(PREFIX)objcopy -O binary $< $@

build/game.elf: $(OBJECTS) src/gba.ld build/assets.mk
	$(PREFIX)gcc $(FLAGS) -nostdlib -T src/gba.ld -Wl,--gc-sections $(OBJECTS) -lgcc -o $@

build/obj/%.o: %
	@mkdir -p $(@D)
	$(PREFIX)gcc $(FLAGS) -MMD -MP -c $< -o $@

.PHONY: clean
clean:
	rm -rf build

-include $(OBJECTS:.o=.d)
