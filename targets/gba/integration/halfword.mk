# Run `halfword build` before anything else in this make. The manifest needs link = "asm" or "c".
#
#   include halfword.mk
#   SOURCES += $(HALFWORD_SOURCES)
#   CPPFLAGS += -I$(HALFWORD_INCLUDE)

HALFWORD ?= halfword
HALFWORD_PROJECT ?= .
HALFWORD_OUT ?= build
HALFWORD_FLAGS ?= --quiet

HALFWORD_INCLUDE = $(HALFWORD_OUT)/src
HALFWORD_SOURCES = $(addprefix $(HALFWORD_INCLUDE)/,$(HALFWORD_FILES))

ifneq ($(MAKECMDGOALS),clean)
# make brings an included file up to date first, and starts again if it changed. Halfword leaves
# unchanged outputs alone, so only what depends on a changed one is remade.
halfword_goal := $(.DEFAULT_GOAL)
$(HALFWORD_OUT)/assets.mk: halfword-always
	@$(HALFWORD) build $(HALFWORD_PROJECT) --out $(HALFWORD_OUT) $(HALFWORD_FLAGS)
halfword-always: ;
.DEFAULT_GOAL := $(halfword_goal)
include $(HALFWORD_OUT)/assets.mk
endif
